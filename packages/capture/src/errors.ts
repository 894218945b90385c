import * as Data from "effect/Data"

/** A flow, a set, a revision or an option of a capture is wrong. */
export class CaptureError extends Data.TaggedError("CaptureError")<{
  readonly message: string
  readonly cause?: unknown
}> {}
