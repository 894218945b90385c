import * as Data from "effect/Data"
import { exitCode } from "./exit-codes.ts"

/** A command failed. `code` is its exit status. An empty message says that the failure has been reported. */
export class CommandError extends Data.TaggedError("CommandError")<{
  readonly message: string
  readonly code: number
  readonly cause?: unknown
}> {}

/** The command was used wrongly. */
export const usageError = (message: string): CommandError => new CommandError({ message, code: exitCode.usage })

/** The command was understood, and failed. */
export const commandError = (message: string, cause?: unknown): CommandError =>
  new CommandError({ message, code: exitCode.failure, cause })
