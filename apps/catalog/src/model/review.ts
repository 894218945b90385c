import { pairStates, type StatePair } from "@drive/capture/compare"
import { diffFrames, type Frame, type FrameDiff } from "@drive/frame"
import { useMemo } from "preact/hooks"
import { useFrame } from "./load.ts"
import type { Sides } from "./notes.ts"
import type { SiteSet } from "./site.ts"

/** In the order in which a reviewer meets them. */
export const statuses = ["changed", "added", "removed", "unchanged"] as const

/** Both sides, in reading order. */
export const sides = ["before", "after"] as const

/** The states of two sets, changed ones first. */
export const reviewOrder = ({ before, after }: Sides<SiteSet>): Array<StatePair> =>
  pairStates(before, after).toSorted((a, b) => statuses.indexOf(a.status) - statuses.indexOf(b.status))

/** The frames of a pair and what differs between them, as far as they have loaded. */
export interface Difference {
  readonly frames: Sides<Frame | undefined>
  readonly diff: FrameDiff | undefined
}

/** Loads and compares the frames of a pair. */
export function useDifference(pair: StatePair | undefined): Difference {
  const [before, after] = [useFrame(pair?.before), useFrame(pair?.after)]
  return useMemo(
    () => ({ frames: { before, after }, diff: before && after && diffFrames(before, after) }),
    [before, after],
  )
}

/** A count with its noun. */
export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`
