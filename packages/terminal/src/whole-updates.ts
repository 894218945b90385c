const begin = Buffer.from("\x1b[?2026h")
const end = Buffer.from("\x1b[?2026l")
const nothing = Buffer.alloc(0)

/** An update that is still open at this size will not be closed; showing it beats holding it for ever. */
const maxHeldBytes = 16 << 20

/** Holds back a synchronized update until its end arrives, so that a screen fed from here is never half drawn. */
export class WholeUpdates {
  private held: Array<Buffer> = []
  private heldBytes = 0
  /** The last bytes seen, since a marker may be cut in two. */
  private tail: Buffer = nothing

  /** Takes the next output and gives the bytes that may be shown now. */
  push(data: Uint8Array): Buffer {
    const window = Buffer.concat([this.tail, data])
    const start = this.tail.length
    this.tail = window.subarray(-(begin.length - 1))
    const lastEnd = window.lastIndexOf(end)
    const closed = lastEnd < 0 ? 0 : lastEnd + end.length
    const staysOpen = lastEnd < 0 && this.held.length > 0
    const opened = staysOpen ? start : window.indexOf(begin, closed)
    const cut = opened < 0 ? window.length : Math.max(opened, start)
    const ready = staysOpen ? nothing : Buffer.concat([this.flush(), window.subarray(start, cut)])
    if (cut < window.length) this.held.push(window.subarray(cut))
    this.heldBytes += window.length - cut
    return this.heldBytes > maxHeldBytes ? Buffer.concat([ready, this.flush()]) : ready
  }

  /** Gives up whatever is held. */
  flush(): Buffer {
    const held = Buffer.concat(this.held)
    this.held = []
    this.heldBytes = 0
    return held
  }
}
