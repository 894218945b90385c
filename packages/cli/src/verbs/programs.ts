import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, resolve } from "node:path"
import { pathToFileURL } from "node:url"
import { codeOf, tryFile } from "@drive/process"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { distFile } from "../dist.ts"
import { commandError } from "../errors.ts"
import { typeCheck } from "../programs/check.ts"
import { typescript } from "../programs/compilers.ts"
import type * as Runner from "../programs/run.ts"
import { handOver, runMain } from "../run-main.ts"
import { examples, existingFile, type Verbs } from "./verb.ts"

const starter = `import { Effect } from "effect"
import { defineScript, Llm } from "opencode-drive"

export default defineScript({
  project: {
    git: true,
    files: { "src/greeting.ts": 'export const greeting = "hello"\\n' },
  },
  run: ({ ui, llm }) =>
    Effect.gen(function* () {
      yield* llm.queue(Llm.text("It exports one greeting."))
      yield* ui.submit("What is in src/greeting.ts?")
      yield* ui.waitFor("It exports one greeting.")
      yield* ui.settle()
      yield* Effect.log(yield* ui.screenshot("reply"))
    }),
})
`

const initScript = (path: string): Effect.Effect<void, Error> =>
  tryFile("create", path, () => {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, starter, { flag: "wx" })
  }).pipe(
    Effect.mapError((error) =>
      codeOf(error.cause) === "EEXIST" ? commandError(`${path} exists already, and was left as it is.`) : error,
    ),
    Effect.andThen(Console.log(path)),
  )

/** Loads Drive and Effect while the compiler runs. The program itself is imported only once it has passed. */
const prepareRun = (file: string): Effect.Effect<() => void, Error> =>
  Effect.flatMap(Effect.tap(existingFile(file), typescript.fetch), (path) =>
    Effect.zipWith(
      typeCheck(path, "program"),
      Effect.promise(() => import(pathToFileURL(distFile("host/run.js")).href) as Promise<typeof Runner>),
      (_, { runProgram }) =>
        () =>
          runProgram(path),
      { concurrent: true },
    ),
  )

export const programVerbs: Verbs = (program) => {
  program
    .command("run")
    .description("type-check a module, then run the Effect that is its default export")
    .argument("<file>", "the module; it may import effect and opencode-drive with nothing installed")
    .option("--trace", "save a trace of each run that passes, as one that fails always does")
    .addHelpText(
      "after",
      examples("opencode-drive run ./drive.ts", "OPENCODE_DRIVE_OPENCODE=2.1.2 opencode-drive run ./drive.ts"),
    )
    .action((file, { trace }) => {
      if (trace) process.env.OPENCODE_DRIVE_TRACE = "1"
      handOver(prepareRun(file))
    })
  program
    .command("check")
    .description("type-check a program or a script without running it")
    .argument("<file>")
    .action((file) =>
      runMain(
        Effect.flatMap(existingFile(file), (path) =>
          Effect.andThen(typeCheck(path, "program or script"), Console.error(`${file} has no type errors.`)),
        ),
      ),
    )
  program
    .command("script")
    .description("work with scripts")
    .command("init")
    .description("write a script to start from; an existing file is never replaced")
    .argument("<file>")
    .action((file) => runMain(initScript(resolve(file))))
}
