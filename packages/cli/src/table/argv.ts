// The command line of `send`: its arguments as steps, and their outcomes as its output.
import { statSync } from "node:fs"
import { resolve } from "node:path"
import { parseLooseJson } from "@drive/frame"
import { didYouMean, sentences } from "@drive/opencode"
import { maxMessageBytes, messageOf, readText, tryFile } from "@drive/process"
import * as Effect from "effect/Effect"
import { CommandError, isStepError, StepError, usageError } from "../errors.ts"
import { exitCode } from "../exit-codes.ts"
import type { Batch, Outcome, Printed, Step } from "../protocol.ts"
import type { SendCommand } from "./command.ts"
import { commands, flagOf, resultText, usageOf } from "./index.ts"

/** The text of an argument: itself, or with `@` before it, that of a file. A shell cannot pass a long one. */
function argumentText(argument: string, cwd: string): Effect.Effect<string, Error> {
  if (!argument.startsWith("@")) return Effect.succeed(argument)
  const path = resolve(cwd, argument.slice(1))
  return Effect.flatMap(
    tryFile("read", path, () => statSync(path, { throwIfNoEntry: false })),
    (found): Effect.Effect<string, Error> => {
      if (found?.isFile() !== true) return Effect.fail(new Error(`${path} is not a file`))
      return found.size > maxMessageBytes
        ? Effect.fail(new Error(`${path} is over the limit of ${maxMessageBytes >> 20} MB`))
        : readText(path)
    },
  )
}

/** An argument is JSON if it starts as an object does or names a file. Any other stands for the main parameter. */
function parseStep(
  { name: command, bare }: SendCommand,
  argument: string,
  cwd: string,
): Effect.Effect<Step, StepError> {
  if (bare !== undefined && !/^(@|\s*\{)/.test(argument))
    return Effect.succeed({ command, params: bare.params(argument) })
  const hint = bare === undefined ? "" : ". Text that starts with @ or { must be given in JSON"
  return argumentText(argument, cwd).pipe(
    Effect.mapError(messageOf),
    Effect.flatMap((text) =>
      Effect.try({
        try: () => parseLooseJson(text),
        catch: (cause) => `its argument is not JSON (${messageOf(cause)})`,
      }),
    ),
    Effect.mapBoth({
      onSuccess: (params) => ({ command, params }),
      onFailure: (message) => new StepError({ command, message: message + hint }),
    }),
  )
}

const ownFlags = ["--json", "--tui", "--name"]

const parseArguments = Effect.fnUntraced(function* (
  args: ReadonlyArray<string>,
  cwd: string,
): Effect.fn.Return<Batch & { readonly json: boolean }, CommandError | StepError> {
  const steps: Array<Step> = []
  let json = false
  let tui: string | undefined
  for (let at = 0; at < args.length; at++) {
    const [, flag = "", attached] = /^([^=]*)(?:=(.*))?$/s.exec(args[at] ?? "") ?? []
    const value = (): string | undefined =>
      attached ?? (args[at + 1]?.startsWith("--") === false ? args[++at] : undefined)
    const command = commands.find((each) => flagOf(each) === flag)
    if (command !== undefined) steps.push(yield* parseStep(command, value() ?? "{}", cwd))
    else if (flag === "--json") json = true
    else if (flag === "--tui") tui = value() ?? (yield* usageError("--tui needs the name of a TUI."))
    else if (flag === "--name") return yield* usageError("Give --name once.")
    else if (!flag.startsWith("-"))
      return yield* usageError(
        `${JSON.stringify(args[at]?.slice(0, 80))} follows no command. Put each command's argument in one pair of single quotes.`,
      )
    else
      return yield* usageError(
        sentences(
          `Unknown flag ${flag}.`,
          didYouMean(flag, [...commands.map(flagOf), ...ownFlags]),
          "See: opencode-drive send --help",
        ),
      )
  }
  if (steps.length === 0)
    return yield* usageError("send needs a command, such as --command.ui.text. See: opencode-drive send --help")
  return { steps, json, tui }
})

function printOutcomes(outcomes: ReadonlyArray<Outcome>, json: boolean): Printed {
  const lines = outcomes.flatMap((outcome) =>
    json ? [JSON.stringify(outcome)] : "result" in outcome ? [resultText(outcome.result)] : [],
  )
  const last = outcomes.at(-1)
  const stderr = last !== undefined && "error" in last ? `${last.command}: ${last.error}\n` : ""
  return { stdout: lines.map((line) => `${line}\n`).join(""), stderr, code: stderr === "" ? 0 : exitCode.failure }
}

function printError(error: Error): Printed {
  const command = isStepError(error) ? commands.find(({ name }) => name === error.command) : undefined
  const { message, code } = command
    ? usageError(`${flagOf(command)}: ${error.message.replace(/\.?$/, ".")}\nWrite it like this: ${usageOf(command)}`)
    : { message: error.message, code: error instanceof CommandError ? error.code : exitCode.failure }
  return { stdout: "", stderr: `${message}\n`, code }
}

/** Carries out `send` with a function that runs batches. */
export const sendArguments = (
  args: ReadonlyArray<string>,
  cwd: string,
  run: (batch: Batch) => Effect.Effect<ReadonlyArray<Outcome>, Error>,
): Effect.Effect<Printed> =>
  parseArguments(args, cwd).pipe(
    Effect.flatMap(({ json, ...batch }) => Effect.map(run(batch), (outcomes) => printOutcomes(outcomes, json))),
    Effect.catch((error) => Effect.succeed(printError(error))),
  )
