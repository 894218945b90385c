import { traceOf } from "@drive/driver"
import type { Program } from "@drive/opencode"
import type { FileSystemError } from "@drive/process"
import * as Effect from "effect/Effect"
import type { TriageEntry, Triage } from "./triage.ts"
import type { ExploreSettings } from "./settings.ts"
import type { FailedCheck } from "./failed-check.ts"
import { type FindingsFolder, stemOf } from "./output.ts"
import { programSource } from "./program.ts"
import { retrace } from "./replay.ts"
import type { ExploreFinding } from "./report.ts"
import { shrink } from "./shrink.ts"
import type { WalkStep } from "./step.ts"
import { rankSteps } from "./step-ranking.ts"
import { startInstance, reusableInstance, type FreshInstance } from "./fresh-instance.ts"

/** What a sighting is looked into with. */
export interface InvestigateOptions {
  readonly settings: ExploreSettings
  readonly program: Program
  readonly triage: Triage
  readonly output: FindingsFolder
  readonly seconds: () => number
  /** Whether shrinking has to stop. */
  readonly isTimeUp: () => boolean
  readonly onReplay: () => void
  /** Drive could not finish a replay, which then shows nothing. */
  readonly onTrouble: (error: unknown) => void
}

/** Shrinks a sighting, confirms it and writes it. Gives null if it is not confirmed, or is a duplicate with no fewer steps. */
export const investigate = Effect.fnUntraced(function* (
  opened: TriageEntry,
  { settings, program, triage, output, seconds, isTimeUp, onReplay, onTrouble }: InvestigateOptions,
): Effect.fn.Return<ExploreFinding | null, FileSystemError> {
  const { check, key } = opened.fault
  const isWanted = (fault: FailedCheck): boolean => fault.key === key
  const again = (steps: ReadonlyArray<WalkStep>, hasty: boolean) => (fresh: FreshInstance) => {
    onReplay()
    return retrace(settings, steps, { fresh, hasty, isWanted })
  }
  const orNothing = Effect.catch((error: unknown) =>
    Effect.andThen(
      Effect.sync(() => onTrouble(error)),
      Effect.undefined,
    ),
  )
  const attemptOn = (fresh: Effect.Effect<FreshInstance, unknown>) => (steps: ReadonlyArray<WalkStep>) =>
    fresh.pipe(
      Effect.flatMap(again(steps, true)),
      Effect.map(({ fault, taken }) => fault && taken),
      Effect.scoped,
      orNothing,
    )
  const fewest = Effect.gen(function* () {
    const attempt = attemptOn(yield* reusableInstance(settings, program))
    const shrunk = yield* shrink(rankSteps(opened.trail), attempt, isTimeUp)
    // The steps have shown the fault once. They must do so twice more, the last time exactly as their program will.
    return shrunk && (yield* attempt(shrunk))
  })

  const steps = yield* Effect.scoped(fewest)
  if (steps === undefined) return null
  const earlier = triage.duplicateOf(opened, steps)
  if (earlier?.finding && earlier.finding.steps.length <= steps.length) return null

  const confirmed = yield* Effect.gen(function* () {
    const { fault, runner } = yield* Effect.flatMap(startInstance(settings, program), again(steps, false))
    if (fault === undefined) return undefined
    const { text, html } = yield* traceOf(runner.watcher.handle.instance, fault.message)
    return { fault, text, html: html() }
  }).pipe(Effect.scoped, orNothing)
  if (confirmed === undefined) return null

  const { fault, text, html } = confirmed
  const source = programSource(settings, program, fault, steps, output.folder)
  const files = yield* output.write(stemOf(fault, steps), { ".ts": source, ".trace.html": html, ".trace.txt": text })
  if (earlier?.finding) yield* output.withdraw(earlier.finding)
  if (earlier !== undefined) earlier.finding = null
  return { check, message: fault.message, steps, ...files, seconds: seconds() }
})
