import * as Data from "effect/Data"
import type { Fault } from "./fault.ts"
import type { Report } from "./report.ts"

/** An exploration is set up wrongly, or cannot go on. */
export class ExploreError extends Data.TaggedError("ExploreError")<{
  readonly message: string
  readonly cause?: unknown
}> {}

/** An exploration ran to its end, and has findings. */
export class FindingsError extends Data.TaggedError("FindingsError")<{
  readonly message: string
  readonly report: Report
}> {}

/** A check failed as some steps were replayed. */
export class FaultError extends Data.TaggedError("FaultError")<{ readonly message: string; readonly fault: Fault }> {}
