import { Atlas, type Visit } from "./atlas.ts"

/**
 * A walk learns from all before it but the last few, which may still be under way. So what it chooses does not depend
 * on which of them end first, or on how many run at once. No more than this many can.
 */
export const walksUnderWay = 8

/** A walk that may start. */
export interface NextWalk {
  /** From 0, within its shard. */
  readonly index: number
  readonly atlas: Atlas
  readonly visits: Array<Visit>
  /** To be called when it has ended, however it did. */
  readonly end: () => void
}

/** Hands out walks in order, each with what it may know. */
export class Walks {
  started = 0
  private readonly atlas = new Atlas()
  private readonly recent: Array<{ readonly visits: Array<Visit>; ended: boolean }> = []

  /** The next walk, unless one that it learns from is still under way. */
  next(): NextWalk | undefined {
    if (this.recent.length === walksUnderWay) {
      if (!this.recent[0]?.ended) return undefined
      for (const visit of this.recent.shift()?.visits ?? []) this.atlas.add(visit)
    }
    const own = { visits: new Array<Visit>(), ended: false }
    this.recent.push(own)
    return { index: this.started++, atlas: this.atlas.copy(), visits: own.visits, end: () => (own.ended = true) }
  }
}
