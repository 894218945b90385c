import type { Frame } from "@drive/frame"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import { checkFit, chooseFlows, defaultJobs } from "../capture.ts"
import { partHas, partsOf } from "../commands/parts.ts"
import type { Sides } from "../compare.ts"
import { fits, type Flow, statesOf } from "../flow.ts"
import { diffSets, type SetDiff } from "../set-diff.ts"
import { compareFlow } from "./compare-flow.ts"
import { trimCache } from "./prune.ts"
import { dropOtherSets, type ReviewPair, writeSets } from "./sets.ts"
import type { ReviewError, SideResult, Workshop } from "./side.ts"
import { openWorkshop, type PlaySettings } from "./workshop.ts"

/** Hears how a review goes. */
export interface ReviewObserver {
  planned(flows: number): void
  started(flow: Flow): void
  ended(flow: Flow): void
  /** A state has changed, and both sides have confirmed it. */
  changed(pair: ReviewPair, address: string, frames: Sides<Frame>): void
}

/** What to review with. */
export interface ReviewOptions extends PlaySettings {
  readonly flows: ReadonlyArray<Flow>
  /** The ids of the only flows to run. */
  readonly only?: ReadonlyArray<string> | undefined
  /** The command-line flags that load the flows. */
  readonly flags?: ReadonlyArray<string> | undefined
  /** The folder for the sets, which no other review may be using. */
  readonly out: string
  /** The addresses that are likely to have changed. Their flows go first. */
  readonly suspects?: ReadonlyArray<string> | undefined
  /** Writes the sets again whenever a flow ends, for a page that is open. */
  readonly live?: boolean | undefined
  readonly observer?: ReviewObserver | undefined
}

/** How many states a flow passes before its first suspect; `Infinity` if it has none. */
function stepsToSuspect(flow: Flow, suspects: ReadonlyArray<string>): number {
  const isInPart = (address: string): boolean =>
    address.startsWith(`${flow.id}/`) && partHas(flow, address.slice(flow.id.length + 1))
  // A written flow comes to its suspect sooner.
  if (flow.part !== undefined) return suspects.some(isInPart) ? Number.MAX_SAFE_INTEGER : Infinity
  const index = statesOf(flow).findIndex(({ id }) => suspects.includes(`${flow.id}/${id}`))
  return index < 0 ? Infinity : index
}

const reviewPair = Effect.fnUntraced(function* (
  pair: ReviewPair,
  flows: ReadonlyArray<Flow>,
  workshop: Workshop,
  { flows: all, flags, out, suspects = [], live, observer, jobs = defaultJobs() }: ReviewOptions,
): Effect.fn.Return<SetDiff, ReviewError> {
  const results: Array<Sides<SideResult>> = []
  const catalog = all.filter((flow) => flows.includes(flow)).map(({ id }) => id)
  const write = Semaphore.makeUnsafe(1).withPermit(
    Effect.suspend(() => writeSets(out, pair, { catalog, results: [...results], flags })),
  )
  const steps = (flow: Flow): number => stepsToSuspect(flow, suspects)
  const ordered = flows.toSorted((a, b) => (steps(a) === steps(b) ? 0 : steps(a) - steps(b)))
  // The likeliest flow has the machine to itself until it has something to say.
  const firstWord = Deferred.makeUnsafe<void>()
  const speak = (): void => void Deferred.doneUnsafe(firstWord, Effect.void)
  const review = Effect.fnUntraced(function* (flow: Flow, index: number) {
    const expectChange = index === 0 && steps(flow) < Infinity
    if (index > 0) yield* Deferred.await(firstWord)
    else if (!expectChange) speak()
    observer?.started(flow)
    const onChange = (address: string, frames: Sides<Frame>): void => {
      observer?.changed(pair, address, frames)
      speak()
    }
    results.push(yield* compareFlow(flow, pair, workshop, { expectChange, onChange }))
    observer?.ended(flow)
    speak()
    if (live && results.length < flows.length) yield* write
  })
  yield* Effect.forEach(ordered, review, { concurrency: jobs, discard: true })
  const { before, after } = yield* write
  return yield* diffSets(before, after)
})

/** Compares the sides of each pair in every state. A difference counts as a change only once both have repeated it. */
export const review = Effect.fnUntraced(function* (
  pairs: ReadonlyArray<ReviewPair>,
  options: ReviewOptions,
): Effect.fn.Return<ReadonlyArray<SetDiff>, ReviewError, Scope.Scope> {
  const chosen = yield* chooseFlows(options)
  const flowsOf = ({ after }: ReviewPair): Array<Flow> =>
    chosen
      .filter((flow) => fits(flow, after.build.generation))
      .flatMap((flow) => partsOf(flow, after.build.generation))
      // The written states have most to say, so they are not kept waiting.
      .toSorted((a, b) => Number(a.part !== undefined) - Number(b.part !== undefined))
  for (const { after } of pairs) yield* checkFit(chosen, after.build.generation, after.label)
  options.observer?.planned(pairs.flatMap(flowsOf).length)
  yield* dropOtherSets(options.out, pairs)
  const workshop = yield* openWorkshop(options)
  yield* Effect.addFinalizer(() => trimCache)
  return yield* Effect.forEach(pairs, (pair) => reviewPair(pair, flowsOf(pair), workshop, options))
}, Effect.scoped)
