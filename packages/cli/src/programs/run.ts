// The half of `run` that lies in the bundle with the whole of Effect, which programs import.
import { pathToFileURL } from "node:url"
import * as Effect from "effect/Effect"
import { distFile } from "../dist.ts"
import { commandError } from "../errors.ts"
import { runMain } from "../run-main.ts"
import { explain } from "./explain.ts"
import { loadDefault, prepareLoading } from "./load.ts"

// What nearly every program imports, loaded while it is still being type-checked.
await Promise.all(
  ["effect", "opencode-drive"].map((name) => import(pathToFileURL(distFile(`host/modules/${name}.js`)).href)),
)
// Loading the program reports a failure of this.
await Effect.runPromiseExit(prepareLoading)

/** Runs the Effect that a module exports, as the rest of this process. */
export function runProgram(path: string): void {
  const main = Effect.flatMap(loadDefault(path), (program) =>
    Effect.isEffect(program)
      ? (program as Effect.Effect<unknown, unknown>)
      : commandError(`The default export of ${path} is not an Effect.`),
  )
  runMain(main, explain)
}
