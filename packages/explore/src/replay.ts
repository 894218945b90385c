import { reportFailure } from "@drive/driver"
import { findProgram } from "@drive/opencode"
import * as Cause from "effect/Cause"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { checkExploration } from "./check-options.ts"
import { FaultError } from "./errors.ts"
import type { Exploration } from "./exploration.ts"
import type { Check, Fault } from "./fault.ts"
import { shapeOf, type Step } from "./step.ts"
import { openVenue, type Venue } from "./venue.ts"
import { Walker } from "./walker.ts"

/** Steps to take again, and what to take them on. */
export interface Replay extends Exploration {
  /** The check that they failed. Without it, any fault fails the replay. */
  readonly check?: Check
  readonly steps: ReadonlyArray<Step>
}

/** How to take steps again. */
export interface Retracing {
  readonly venue: Venue
  readonly hasty: boolean
  /** Which fault to stop at. */
  readonly isWanted: (fault: Fault) => boolean
}

/** Takes steps on a fresh instance, up to the fault that is wanted. A step that cannot be taken is passed over. */
export const retrace = Effect.fnUntraced(function* (
  exploration: Exploration,
  steps: ReadonlyArray<Step>,
  { venue, hasty, isWanted }: Retracing,
) {
  const walker = yield* Walker.open(exploration, venue, hasty)
  const isOver = (): boolean => walker.halted || walker.faults.some(isWanted)
  const taken: Array<Step> = []
  for (const step of steps) {
    if (isOver()) break
    let took = yield* walker.take(step)
    // On a slow machine, what the step needs may be still to come.
    for (let waited = 0; !took && !hasty && !isOver() && waited < walker.stage.patience.checkMs; waited += 500)
      took = yield* Effect.andThen(walker.linger(500), walker.take(step))
    if (took) taken.push(step)
  }
  if (!isOver()) yield* walker.linger(hasty ? 250 : 2000)
  return { walker, taken, fault: walker.faults.find(isWanted) }
})

/** Takes the steps of a finding, and fails with a `FaultError` while its bug is there. */
export const replay = Effect.fnUntraced(function* (given: Replay) {
  yield* checkExploration(given, ["check", "steps"])
  const { check, steps } = given
  const venue = yield* openVenue(given, yield* findProgram(given.opencode ?? {}))
  const isWanted = (fault: Fault): boolean => check === undefined || fault.check === check
  const { walker, taken, fault: wanted } = yield* retrace(given, steps, { venue, hasty: false, isWanted })
  // Another fault that cut the steps short must not pass for a mended bug.
  const fault = wanted ?? (walker.halted ? walker.faults.at(-1) : undefined)
  if (fault === undefined) {
    for (const [at, step] of steps.entries())
      if (!taken.includes(step)) yield* Console.error(`Step ${at + 1} could not be taken: ${shapeOf(step)}`)
    return yield* Console.error("No check failed.")
  }
  const { handle } = walker.stage
  const error = new FaultError({ message: fault.message, fault })
  yield* reportFailure(handle.instance, handle.screens(), Cause.fail(error))
  return yield* error
}, Effect.scoped)
