import type { DriverHandle, Errors, LlmController, Tui } from "@drive/driver"
import type * as Effect from "effect/Effect"
import type * as Result from "effect/Result"
import type * as Schema from "effect/Schema"

/** What a command acts on. A script may have no TUI, so `tui` can fail. */
export interface Target {
  readonly tui: Effect.Effect<Tui, Errors.DriverError>
  readonly llm: LlmController
  readonly instance: DriverHandle["instance"]
}

/** One row of the table that feeds `send`, its help, and whatever else offers the commands. */
export interface SendCommand<Params = unknown> {
  /** As in `--command.NAME`. */
  readonly name: string
  readonly summary: string
  readonly params: Schema.Codec<Params, unknown>
  /** Parameters to show in help; absent when there are none. */
  readonly example?: NoInfer<Params>
  /** How a plain string stands for its parameters at the shell, and one such string to show in help. */
  readonly bare?: { readonly example: string; params(text: string): unknown }
  /** Whether it sends input. Batches that do never run at the same time. */
  readonly acts?: boolean
  /** Whether its result is the path of a PNG. */
  readonly picture?: boolean
  /** Finds what the schema cannot, before anything in the batch runs. */
  check?(params: Params): Result.Result<unknown, { readonly message: string }>
  /** Gives text, a JSON value, or nothing for `success`. */
  run(target: Target, params: Params): Effect.Effect<unknown, Errors.DriverError>
}

/** A command with parameters that have been checked. */
export interface CheckedStep {
  readonly command: SendCommand
  readonly params: unknown
}

/** Types a row by its schema. */
export const command = <Params>(row: SendCommand<Params>): SendCommand => row as SendCommand

/** Lets a plain string stand for one parameter. */
export const bareAs = (key: string, example: string): SendCommand["bare"] => ({
  example,
  params: (text) => ({ [key]: text }),
})
