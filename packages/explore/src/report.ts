import type { CheckName } from "./failed-check.ts"
import type { WalkStep } from "./step.ts"

/** The `format` of a report. */
export const reportFormat = "opencode-drive-exploration-v1"

/** A bug that replays have confirmed. */
export interface ExploreFinding {
  readonly check: CheckName
  readonly message: string
  /** The fewest steps that were found to show it. */
  readonly steps: ReadonlyArray<WalkStep>
  /** The path of the program that fails under `run`. */
  readonly program: string
  /** The path of the trace of a replay. Its text is beside it, in `.txt`. */
  readonly trace: string
  /** How long after the start it was written. */
  readonly seconds: number
}

/** What an exploration did and found. */
export interface ExploreReport {
  readonly format: typeof reportFormat
  readonly seed: number
  /** OpenCode's version. */
  readonly opencode: string
  readonly seconds: number
  readonly walks: number
  readonly steps: number
  /** How many differed in more than their numbers. */
  readonly screens: number
  /** How many times steps were replayed, to confirm and to shrink. */
  readonly replays: number
  readonly findings: ReadonlyArray<ExploreFinding>
  /** What a walk saw and replays did not show each time. These are no findings. */
  readonly unconfirmed: ReadonlyArray<{ readonly check: CheckName; readonly message: string }>
  /** Why Drive itself could not finish some walks. */
  readonly trouble: ReadonlyArray<string>
}
