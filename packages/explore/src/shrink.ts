import * as Effect from "effect/Effect"
import { plainer, type WalkStep } from "./step.ts"
import type { RankedStep } from "./step-ranking.ts"

/** Replays some steps. If the fault shows, gives those that could be taken up to then. */
export type Attempt<E> = (steps: ReadonlyArray<WalkStep>) => Effect.Effect<ReadonlyArray<WalkStep> | undefined, E>

/** Each attempt costs a start of OpenCode, so the likeliest steps are tried alone first. */
const guesses = [0.4, 0.3, 0.1, 0]

/** The steps to try without: as many of the least likely to be needed as promise to remove the most. */
function nextRemoval(ranked: ReadonlyArray<RankedStep>): { readonly removed: Set<RankedStep>; readonly works: number } {
  const removed = new Set<RankedStep>()
  let works = 1
  for (const candidate of ranked.filter(({ chance }) => chance < 1).toSorted((a, b) => a.chance - b.chance)) {
    if (removed.size > 0 && (removed.size + 1) * (1 - candidate.chance) <= removed.size) break
    removed.add(candidate)
    works *= 1 - candidate.chance
  }
  return { removed, works }
}

/**
 * The fewest steps that still show a fault, or undefined if not even all of them do. Each removal that fails makes the
 * steps in it likelier to be needed, until each has been tried alone. Once `isTimeUp`, the best so far has to do.
 */
export const shrink = Effect.fnUntraced(function* <E>(
  all: ReadonlyArray<RankedStep>,
  attempt: Attempt<E>,
  isTimeUp: () => boolean = () => false,
): Effect.fn.Return<ReadonlyArray<WalkStep> | undefined, E> {
  const failed = new Set<string>()
  let best = all
  const keeps = Effect.fnUntraced(function* (ranked: ReadonlyArray<RankedStep>) {
    const steps = ranked.map(({ step }) => step)
    const name = JSON.stringify(steps)
    const taken = failed.has(name) ? undefined : yield* attempt(steps)
    if (taken === undefined) failed.add(name)
    else best = ranked.filter(({ step }) => taken.includes(step))
    return taken !== undefined
  })

  let shows = false
  for (const least of guesses) shows ||= yield* keeps(all.filter(({ chance }) => chance >= least))
  if (!shows) return undefined

  // The fault showed only after the last step, so the steps before it are not enough.
  const lastIsNeeded = (): Array<RankedStep> =>
    best.map((each, at) => (at === best.length - 1 ? { ...each, chance: 1 } : each))
  for (best = lastIsNeeded(); !isTimeUp(); best = lastIsNeeded()) {
    const { removed, works } = nextRemoval(best)
    if (removed.size === 0) break
    if (yield* keeps(best.filter((each) => !removed.has(each)))) continue
    best = best.map((each) =>
      removed.has(each) ? { ...each, chance: removed.size === 1 ? 1 : each.chance / (1 - works) } : each,
    )
  }

  // A step may be needed only for another that has gone since, or to undo the one before it.
  for (const width of [2, 1])
    for (let at = best.length - 1 - width; at >= 0 && best.length > 2 * width && !isTimeUp(); at--)
      if (yield* keeps(best.toSpliced(at, width))) at = Math.min(at, best.length - width)

  for (let at = 0; at < best.length && !isTimeUp(); at++) {
    const step = plainer((best[at] as RankedStep).step)
    if (step !== undefined && (yield* keeps(best.with(at, { step, chance: 1 })))) at--
  }
  return best.map(({ step }) => step)
})
