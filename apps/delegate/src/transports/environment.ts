import { generationFacts, mergeJson, parseConfig } from "@drive/opencode/launch"
import * as Effect from "effect/Effect"
import { refuse } from "../errors.ts"
import { generationOf } from "../generations/index.ts"
import { projectVariable } from "../plugin/protocol.ts"
import type { Launch } from "./transport.ts"

/** The caller's environment, with our plugin and agents, and a password for any port that OpenCode opens. */
export const environmentFor = Effect.fnUntraced(function* (
  { program, readOnly }: Launch,
  cwd: string,
  password: string,
): Effect.fn.Return<NodeJS.ProcessEnv, Error> {
  const generation = generationOf(program)
  const objection = generation.objection?.(process.env)
  if (objection !== undefined) yield* refuse(objection)
  const own = yield* parseConfig(process.env.OPENCODE_CONFIG_CONTENT ?? "", "OPENCODE_CONFIG_CONTENT")
  const added = generation.config(own, readOnly !== undefined)
  return {
    ...generation.defaultEnv,
    ...process.env,
    ...program.env,
    // `run` goes by this rather than by its working directory.
    PWD: cwd,
    OPENCODE_CONFIG_CONTENT: JSON.stringify(mergeJson(own, added)),
    ...generationFacts[program.generation].signIn(password),
    [projectVariable]: readOnly && JSON.stringify(readOnly),
    // The empty folder is below the project when the store is.
    ...(readOnly && { OPENCODE_DISABLE_PROJECT_CONFIG: "1", OPENCODE_CONFIG_PROJECT_DISABLE: "1" }),
  }
})
