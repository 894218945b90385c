import { statSync } from "node:fs"
import { resolve } from "node:path"
import { didYouMean } from "@drive/opencode"
import { maxMessageBytes, messageOf, readText, tryFile } from "@drive/process"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { type CommandError, usageError } from "../errors.ts"
import type { Command, Step } from "./command.ts"
import { commands, flagOf, usageOf } from "./index.ts"

/** What the arguments of `send` ask for. */
export interface Batch {
  readonly steps: ReadonlyArray<Step>
  readonly json: boolean
  readonly tui: string | undefined
}

const wrong = (command: Command, problem: string): CommandError =>
  usageError(`${flagOf(command)}: ${problem.replace(/\.?$/, ".")}\nWrite it like this: ${usageOf(command)}`)

/** Checks a command's parameters. */
export function decodeStep(command: Command, given: unknown): Effect.Effect<Step, CommandError> {
  const decoded = Schema.decodeUnknownResult(command.params)(given, { onExcessProperty: "error" })
  const checked = Result.andThen(decoded, (params) =>
    Result.map(command.check?.(params) ?? Result.void, () => ({ command, params })),
  )
  return Effect.mapError(Effect.fromResult(checked), ({ message }) =>
    wrong(command, message.replace(/\s*\n\s*/g, " ").slice(0, 1000)),
  )
}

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

const parseStep = (command: Command, argument: string, cwd: string): Effect.Effect<Step, CommandError> =>
  argumentText(argument, cwd).pipe(
    Effect.mapError(messageOf),
    Effect.flatMap((text) =>
      Effect.try({
        try: (): unknown => JSON.parse(text),
        catch: (cause) => `its argument is not JSON (${messageOf(cause)})`,
      }),
    ),
    Effect.mapError((problem) => wrong(command, problem)),
    Effect.flatMap((given) => decodeStep(command, given)),
  )

const ownFlags = ["--json", "--tui", "--name"]

/** Reads the arguments of `send`, all of them before any is run. */
export const parseBatch = Effect.fnUntraced(function* (
  args: ReadonlyArray<string>,
  cwd: string,
): Effect.fn.Return<Batch, CommandError> {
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
        `${JSON.stringify(args[at]?.slice(0, 80))} follows no command. Put each command's JSON in one pair of single quotes.`,
      )
    else
      return yield* usageError(
        `Unknown flag ${flag}. ${didYouMean(flag, [...commands.map(flagOf), ...ownFlags])} See: opencode-drive send --help`,
      )
  }
  if (steps.length === 0)
    return yield* usageError("send needs a command, such as --command.ui.text. See: opencode-drive send --help")
  return { steps, json, tui }
})
