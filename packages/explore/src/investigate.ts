import { traceOf } from "@drive/driver"
import type { Program } from "@drive/opencode"
import type { FileSystemError } from "@drive/process"
import * as Effect from "effect/Effect"
import type { Case, Cases } from "./cases.ts"
import type { Exploration } from "./exploration.ts"
import type { Fault } from "./fault.ts"
import { type Output, stemOf } from "./output.ts"
import { programSource } from "./program.ts"
import { retrace } from "./replay.ts"
import type { Finding } from "./report.ts"
import { shrink } from "./shrink.ts"
import type { Step } from "./step.ts"
import { suspectsOf } from "./suspicion.ts"
import { openVenue, reusedVenue, type Venue } from "./venue.ts"

/** What a case is looked into with. */
export interface Inquiry {
  readonly exploration: Exploration
  readonly program: Program
  readonly cases: Cases
  readonly output: Output
  readonly seconds: () => number
  /** Whether shrinking has to stop. */
  readonly isTimeUp: () => boolean
  readonly onReplay: () => void
  /** Drive could not finish a replay, which then shows nothing. */
  readonly onTrouble: (error: unknown) => void
}

/** Shrinks a sighting, confirms it and writes it. Gives null if it is not confirmed, or is a duplicate with no fewer steps. */
export const investigate = Effect.fnUntraced(function* (
  opened: Case,
  { exploration, program, cases, output, seconds, isTimeUp, onReplay, onTrouble }: Inquiry,
): Effect.fn.Return<Finding | null, FileSystemError> {
  const { check, key } = opened.fault
  const isWanted = (fault: Fault): boolean => fault.key === key
  const again = (steps: ReadonlyArray<Step>, hasty: boolean) => (venue: Venue) => {
    onReplay()
    return retrace(exploration, steps, { venue, hasty, isWanted })
  }
  const orNothing = Effect.catch((error: unknown) =>
    Effect.andThen(
      Effect.sync(() => onTrouble(error)),
      Effect.undefined,
    ),
  )
  const attemptOn = (venue: Effect.Effect<Venue, unknown>) => (steps: ReadonlyArray<Step>) =>
    venue.pipe(
      Effect.flatMap(again(steps, true)),
      Effect.map(({ fault, taken }) => fault && taken),
      Effect.scoped,
      orNothing,
    )
  const fewest = Effect.gen(function* () {
    const attempt = attemptOn(yield* reusedVenue(exploration, program))
    const shrunk = yield* shrink(suspectsOf(opened.trail), attempt, isTimeUp)
    // The steps have shown the fault once. They must do so twice more, the last time exactly as their program will.
    return shrunk && (yield* attempt(shrunk))
  })

  const steps = yield* Effect.scoped(fewest)
  if (steps === undefined) return null
  const earlier = cases.duplicateOf(opened, steps)
  if (earlier?.finding && earlier.finding.steps.length <= steps.length) return null

  const confirmed = yield* Effect.gen(function* () {
    const { fault, walker } = yield* Effect.flatMap(openVenue(exploration, program), again(steps, false))
    if (fault === undefined) return undefined
    const { text, html } = yield* traceOf(walker.stage.handle.instance, fault.message)
    return { fault, text, html: html() }
  }).pipe(Effect.scoped, orNothing)
  if (confirmed === undefined) return null

  const { fault, text, html } = confirmed
  const source = programSource(exploration, program, fault, steps, output.folder)
  const files = yield* output.write(stemOf(fault, steps), { ".ts": source, ".trace.html": html, ".trace.txt": text })
  if (earlier?.finding) yield* output.withdraw(earlier.finding)
  if (earlier !== undefined) earlier.finding = null
  return { check, message: fault.message, steps, ...files, seconds: seconds() }
})
