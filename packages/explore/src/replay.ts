import { reportFailure } from "@drive/driver"
import { findProgram } from "@drive/opencode"
import * as Cause from "effect/Cause"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { checkSettings } from "./check-options.ts"
import { FailedCheckError } from "./errors.ts"
import type { ExploreSettings } from "./settings.ts"
import type { CheckName, FailedCheck } from "./failed-check.ts"
import { shapeOf, type WalkStep } from "./step.ts"
import { startInstance, type FreshInstance } from "./fresh-instance.ts"
import { StepRunner } from "./step-runner.ts"

/** Steps to take again, and what to take them on. */
export interface ReplayOptions extends ExploreSettings {
  /** The check that they failed. Without it, any fault fails the replay. */
  readonly check?: CheckName
  readonly steps: ReadonlyArray<WalkStep>
}

/** How to take steps again. */
export interface RetraceOptions {
  readonly fresh: FreshInstance
  readonly hasty: boolean
  /** Which fault to stop at. */
  readonly isWanted: (fault: FailedCheck) => boolean
}

/** Takes steps on a fresh instance, up to the fault that is wanted. A step that cannot be taken is passed over. */
export const retrace = Effect.fnUntraced(function* (
  settings: ExploreSettings,
  steps: ReadonlyArray<WalkStep>,
  { fresh, hasty, isWanted }: RetraceOptions,
) {
  const runner = yield* StepRunner.open(settings, fresh, hasty)
  const isOver = (): boolean => runner.halted || runner.faults.some(isWanted)
  const taken: Array<WalkStep> = []
  for (const step of steps) {
    if (isOver()) break
    let took = yield* runner.take(step)
    // On a slow machine, what the step needs may be still to come.
    for (let waited = 0; !took && !hasty && !isOver() && waited < runner.watcher.deadlines.checkMs; waited += 500)
      took = yield* Effect.andThen(runner.linger(500), runner.take(step))
    if (took) taken.push(step)
  }
  if (!isOver()) yield* runner.linger(hasty ? 250 : 2000)
  return { runner, taken, fault: runner.faults.find(isWanted) }
})

/** Takes the steps of a finding, and fails with a `FailedCheckError` while its bug is there. */
export const replay = Effect.fnUntraced(function* (given: ReplayOptions) {
  yield* checkSettings(given, ["check", "steps"])
  const { check, steps } = given
  const fresh = yield* startInstance(given, yield* findProgram(given.opencode ?? {}))
  const isWanted = (fault: FailedCheck): boolean => check === undefined || fault.check === check
  const { runner, taken, fault: wanted } = yield* retrace(given, steps, { fresh, hasty: false, isWanted })
  // Another fault that cut the steps short must not pass for a mended bug.
  const fault = wanted ?? (runner.halted ? runner.faults.at(-1) : undefined)
  if (fault === undefined) {
    for (const [at, step] of steps.entries())
      if (!taken.includes(step)) yield* Console.error(`Step ${at + 1} could not be taken: ${shapeOf(step)}`)
    return yield* Console.error("No check failed.")
  }
  const { handle } = runner.watcher
  const error = new FailedCheckError({ message: fault.message, fault })
  yield* reportFailure(handle.instance, handle.screens(), Cause.fail(error))
  return yield* error
}, Effect.scoped)
