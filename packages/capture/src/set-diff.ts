import { diffFrames, type Frame, type FrameDiff } from "@drive/frame"
import * as Effect from "effect/Effect"
import { pairStates, skippedFlows } from "./compare.ts"
import { CaptureError } from "./errors.ts"
import type { StateEntry } from "./manifest.ts"
import { type CaptureSet, findSet, type ReadError, readFrame, readSets } from "./sets.ts"

/** A state that both sets have, and that looks different. */
export interface ChangedState extends FrameDiff {
  readonly address: string
  readonly title: string
  readonly before: StateEntry
  readonly after: StateEntry
  readonly frames: { readonly before: Frame; readonly after: Frame }
}

/** All that differs between two sets. */
export interface SetDiff {
  readonly before: CaptureSet
  readonly after: CaptureSet
  readonly changed: ReadonlyArray<ChangedState>
  readonly added: ReadonlyArray<StateEntry>
  readonly removed: ReadonlyArray<StateEntry>
  readonly unchanged: ReadonlyArray<StateEntry>
  /** The flows that one of the sets left out, which were not compared. */
  readonly skipped: ReadonlyArray<string>
}

/** Compares two sets. It reads the frames of changed states only. */
export const diffSets = Effect.fnUntraced(function* (
  before: CaptureSet,
  after: CaptureSet,
): Effect.fn.Return<SetDiff, ReadError> {
  const pairs = pairStates(before, after)
  const changed: Array<ChangedState> = []
  for (const pair of pairs) {
    if (pair.status !== "changed") continue
    const frames = { before: yield* readFrame(before, pair.before), after: yield* readFrame(after, pair.after) }
    changed.push({ ...pair, ...diffFrames(frames.before, frames.after), frames })
  }
  return {
    before,
    after,
    changed,
    added: pairs.flatMap((pair) => (pair.status === "added" ? [pair.after] : [])),
    removed: pairs.flatMap((pair) => (pair.status === "removed" ? [pair.before] : [])),
    unchanged: pairs.flatMap((pair) => (pair.status === "unchanged" ? [pair.after] : [])),
    skipped: skippedFlows(before, after),
  }
})

/** Whether any state was changed, added or removed. */
export const hasChanges = ({ changed, added, removed }: SetDiff): boolean =>
  changed.length + added.length + removed.length > 0

/** Why a diff with no changes does not show that the sets are alike, or undefined if it does. */
export function doubtAbout({ before, after, unchanged }: SetDiff): string | undefined {
  if ([...before.flows, ...after.flows].some(({ error }) => error !== undefined))
    return "A flow failed, and what it did not reach was not compared. Capture it again with --flow."
  return unchanged.length === 0 ? "The sets have no flow in common, so nothing was compared." : undefined
}

/** The two sets that are named or, with no names, the newest two; where there is a choice, two in one theme. */
export const chooseSets = Effect.fnUntraced(function* (
  out: string,
  names: ReadonlyArray<string> = [],
): Effect.fn.Return<readonly [before: CaptureSet, after: CaptureSet], ReadError> {
  const sets = yield* readSets(out)
  const [first, second] = names
  if (first !== undefined && second !== undefined && names.length === 2) {
    const after = yield* findSet(sets, second, (yield* findSet(sets, first, "opencode")).theme)
    return [yield* findSet(sets, first, after.theme), after]
  }
  if (names.length > 0) return yield* new CaptureError({ message: "Name two sets, or none for the newest two." })
  const newest = sets.at(-1)
  const twin = (set: CaptureSet): CaptureSet | undefined =>
    sets.findLast(({ source, theme }) => theme === set.theme && source !== set.source)
  const paired = sets.filter((set) => set.source === newest?.source && twin(set) !== undefined)
  const after = paired.find(({ theme }) => theme === "opencode") ?? paired.at(-1) ?? newest
  const before = after && (twin(after) ?? sets.at(-2))
  if (before !== undefined && after !== undefined) return [before, after]
  return yield* new CaptureError({
    message: `A diff needs two sets, and ${out} has ${sets.length}. Capture another revision or theme.`,
  })
})
