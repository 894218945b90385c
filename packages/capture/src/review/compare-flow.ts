import type { Frame } from "@drive/frame"
import { Signal } from "@drive/process"
import * as Effect from "effect/Effect"
import { lookAlike, type Sides } from "../compare.ts"
import type { Flow } from "../flow.ts"
import type { StateEntry } from "../manifest.ts"
import { readFrame } from "../sets.ts"
import { type Attempt, FlowOnSide, type ReviewError, type ReviewSide, type SideResult, type Workshop } from "./side.ts"
import { isDoubtful } from "./two-plays.ts"

/** How to compare one flow. */
export interface FlowComparison {
  /** Starts the confirming plays at once, for a flow that is likely to differ. */
  readonly expectChange?: boolean | undefined
  /** Hears of each change as soon as both sides have confirmed it. */
  readonly onChange?: (address: string, frames: Sides<Frame>) => void
}

const stateIn = ({ states }: Attempt, id: string): StateEntry | undefined => states.find((state) => state.id === id)

/** A state as both plays of a side drew it, if they agree. */
function confirmed({ first, second }: FlowOnSide, id: string): StateEntry | undefined {
  const state = stateIn(first, id)
  return lookAlike(state, stateIn(second, id)) ? state : undefined
}

/** Whether the first plays need confirming, or undefined while that is not known. */
function needConfirming(before: Attempt, after: Attempt): boolean | undefined {
  const differs = before.states.some((state) => !lookAlike(state, stateIn(after, state.id) ?? state))
  const results = [before.result, after.result]
  if (differs || results.some((result) => result !== undefined && isDoubtful(result.entry))) return true
  if (results.includes(undefined)) return undefined
  // A command may have come or gone.
  return before.states.length !== after.states.length || before.states.some(({ id }) => !stateIn(after, id))
}

/**
 * Plays a flow on both sides. If the two differ, it plays it on both again, so that a state which differs from itself
 * is told from one that changed. Nothing is played whose result is cached.
 */
export const compareFlow = Effect.fnUntraced(function* (
  flow: Flow,
  sides: Sides<ReviewSide>,
  workshop: Workshop,
  { expectChange, onChange }: FlowComparison = {},
): Effect.fn.Return<Sides<SideResult>, ReviewError> {
  const changes = new Signal()
  const before = new FlowOnSide(flow, sides.before, workshop, changes)
  const after = new FlowOnSide(flow, sides.after, workshop, changes)
  if (before.key === after.key) {
    const result = yield* after.run(changes.until(() => needConfirming(after.first, after.first)))
    return { before: result, after: result }
  }
  const mustConfirm = changes.until(() => expectChange || needConfirming(before.first, after.first))
  let ended = false
  const heard = new Set<string>()
  const nextConfirmed = (): Sides<StateEntry> | undefined =>
    after.first.states.flatMap(({ id }) => {
      const [was, now] = [confirmed(before, id), confirmed(after, id)]
      return was && now && !heard.has(id) ? [{ before: was, after: now }] : []
    })[0]
  const announcing = Effect.gen(function* () {
    for (;;) {
      const pair = yield* changes.until(() => nextConfirmed() ?? (ended ? "ended" : undefined))
      if (pair === "ended") return
      heard.add(pair.after.id)
      if (lookAlike(pair.before, pair.after)) continue
      const frames = {
        before: yield* readFrame(before.first, pair.before),
        after: yield* readFrame(after.first, pair.after),
      }
      onChange?.(pair.after.address, frames)
    }
  })
  const play = Effect.all({ before: before.run(mustConfirm), after: after.run(mustConfirm) }, { concurrency: 2 })
  const end = Effect.sync(() => {
    ended = true
    changes.notify()
  })
  return yield* Effect.zipWith(Effect.tap(play, end), announcing, (results) => results, { concurrent: true })
})
