import * as Effect from "effect/Effect"
import { OpenCodeError } from "./errors.ts"
import type { Generation } from "./generation.ts"
import type { Program } from "./program.ts"
import { pinnedVersion } from "./release.ts"
import { v2 } from "./v2/index.ts"

/** How to run a program. */
export const generationOf = ({ generation, command, version }: Program): Effect.Effect<Generation, OpenCodeError> =>
  generation === 2
    ? Effect.succeed(v2)
    : Effect.fail(
        new OpenCodeError({
          message: `${command[0]} is OpenCode ${version}, and Drive needs v2, such as ${pinnedVersion}.`,
        }),
      )
