import * as Data from "effect/Data"

/** An exploration cannot start or go on. */
export class ExploreError extends Data.TaggedError("ExploreError")<{
  readonly message: string
  readonly cause?: unknown
}> {}
