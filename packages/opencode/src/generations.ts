import * as Effect from "effect/Effect"
import type { Generation } from "./generation.ts"
import type { Program } from "./program.ts"
import { v2 } from "./v2/index.ts"

/** How to run a program. */
export const generationOf = ({ generation }: Program): Effect.Effect<Generation> =>
  generation === 2 ? Effect.succeed(v2) : Effect.promise(async () => (await import("./v1/index.ts")).v1)
