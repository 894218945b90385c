import * as Data from "effect/Data"

/** The simulated model was given an invalid response, or could not answer. */
export class LlmError extends Data.TaggedError("LlmError")<{
  readonly message: string
  readonly cause?: unknown
}> {}
