import { statSync } from "node:fs"
import { resolve } from "node:path"
import { type Command, InvalidArgumentError, Option } from "@commander-js/extra-typings"
import { tryFile } from "@drive/process"
import * as Effect from "effect/Effect"
import { type CommandError, usageError } from "../errors.ts"

/** Adds some commands to the program. */
export type Verbs = (program: Command) => void

/** The `--name` of a command that is aimed at a running instance. */
export const nameOption = (): Option<"--name <name>"> =>
  new Option("--name <name>", "the instance's name (default: the only one started with --visible)")

/** Shell lines for the end of a command's help. */
export const examples = (...lines: ReadonlyArray<string>): string =>
  `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`

/** Reads a flag's value as a number that is not negative. */
export function numberArgument(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text)
  throw new InvalidArgumentError("Give a number.")
}

/** The absolute path of a file that the user named. */
export const existingFile = (path: string): Effect.Effect<string, CommandError> =>
  tryFile("read", path, () => statSync(path, { throwIfNoEntry: false })).pipe(
    Effect.mapError(({ message }) => usageError(message)),
    Effect.flatMap((found) =>
      found?.isFile() ? Effect.succeed(resolve(path)) : usageError(`There is no file ${resolve(path)}.`),
    ),
  )

/** Reads the values of a flag that may be repeated. */
export const collect = (value: string, earlier: ReadonlyArray<string> = []): ReadonlyArray<string> => [
  ...earlier,
  value,
]
