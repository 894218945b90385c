import * as Data from "effect/Data"
import type { FailedCheck } from "./failed-check.ts"
import type { ExploreReport } from "./report.ts"

/** An exploration is set up wrongly, or cannot go on. */
export class ExploreError extends Data.TaggedError("ExploreError")<{
  readonly message: string
  readonly cause?: unknown
}> {}

/** An exploration ran to its end, and has findings. */
export class FindingsError extends Data.TaggedError("FindingsError")<{
  readonly message: string
  readonly report: ExploreReport
}> {}

/** A check failed as some steps were replayed. */
export class FailedCheckError extends Data.TaggedError("FailedCheckError")<{
  readonly message: string
  readonly fault: FailedCheck
}> {}
