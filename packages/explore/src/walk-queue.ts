import { Coverage, type Visit } from "./coverage.ts"

/**
 * A walk learns from all before it but the last few, which may still be under way. So what it chooses does not depend
 * on which of them end first, or on how many run at once. No more than this many can.
 */
export const walksUnderWay = 8

/** A walk that may start. */
export interface NextWalk {
  /** From 0, within its shard. */
  readonly index: number
  readonly coverage: Coverage
  readonly visits: Array<Visit>
  /** To be called when it has ended, however it did. */
  readonly end: () => void
}

/** Hands out walks in order, each with what it may know. */
export class WalkQueue {
  started = 0
  private readonly coverage = new Coverage()
  private readonly recent: Array<{ readonly visits: Array<Visit>; ended: boolean }> = []

  /** The next walk, unless one that it learns from is still under way. */
  next(): NextWalk | undefined {
    if (this.recent.length === walksUnderWay) {
      if (!this.recent[0]?.ended) return undefined
      for (const visit of this.recent.shift()?.visits ?? []) this.coverage.add(visit)
    }
    const own = { visits: new Array<Visit>(), ended: false }
    this.recent.push(own)
    return { index: this.started++, coverage: this.coverage.copy(), visits: own.visits, end: () => (own.ended = true) }
  }
}
