import * as Data from "effect/Data"

/** The checks that a walk makes. `property` and `action` are the exploration's own. */
export type CheckName =
  | "crash"
  | "hang"
  | "error"
  | "text"
  | "prompt"
  | "agreement"
  | "blocked"
  | "redraw"
  | "property"
  | "action"

/** A check that failed. */
export interface FailedCheck {
  readonly check: CheckName
  /** What went wrong, in one line. */
  readonly message: string
  /** The same in each sighting of one bug, whatever led to it. */
  readonly key: string
  /** Whether the key tells one bug from another. If not, only the steps can. */
  readonly telling: boolean
}

/** Numbers and ids differ between sightings of one bug. */
export const withoutNumbers = (text: string): string => text.replace(/\b[a-z]{3}_\w{8,}|\d+/g, "0")

/** A fault that only its steps tell from others of its kind. */
export const symptom = (check: CheckName, kind: string, message: string): FailedCheck => ({
  check,
  message,
  key: `${check}: ${kind}`,
  telling: false,
})

/** A fault that is known by some words of its own. */
export const named = (check: CheckName, words: string, message: string): FailedCheck => ({
  check,
  message,
  key: `${check}: ${withoutNumbers(words)}`,
  telling: true,
})

/** A walk cannot go on. With no fault, nothing is wrong: the TUI was told to quit, for one. */
export class WalkEnded extends Data.TaggedError("WalkEnded")<{ readonly fault?: FailedCheck | undefined }> {}
