import type { Socket } from "node:net"
import { Signal } from "@drive/process"

/** What is wrong with the network between the TUIs and the server. */
export interface Conditions {
  /** Added to each chunk, in each direction. */
  readonly latencyMs?: number
  /** Up to this much more, in a sequence that is the same in every run. Order is kept. */
  readonly jitterMs?: number
  /** Nothing arrives until this is lifted, and then everything does. */
  readonly blackhole?: boolean
  /** New connections are reset. Open ones carry on. */
  readonly refuseNew?: boolean
}

/** A sender is paused while this much of its data is on the way. */
const mostBytesOnTheWay = 1 << 20

/** Carries bytes from socket to socket under some conditions. */
export class Wire {
  conditions: Conditions = {}
  private readonly changes = new Signal()
  private chunks = 0

  set(conditions: Conditions): void {
    this.conditions = conditions
    this.changes.notify()
  }

  carry(from: Socket, to: Socket): void {
    const queue: Array<{ readonly sent: number; readonly jitter: number; readonly data: Buffer | "end" }> = []
    let bytes = 0
    let timer: NodeJS.Timeout | undefined
    const deliver = (): void => {
      clearTimeout(timer)
      const { latencyMs = 0, jitterMs = 0, blackhole } = this.conditions
      for (let next = queue[0]; next !== undefined && !blackhole && !to.writableNeedDrain; next = queue[0]) {
        const wait = next.sent + latencyMs + next.jitter * jitterMs - performance.now()
        if (wait > 0) {
          timer = setTimeout(deliver, wait)
          break
        }
        queue.shift()
        if (next.data === "end") to.end()
        else to.write(next.data)
        bytes -= next.data.length
      }
      if (bytes > mostBytesOnTheWay) from.pause()
      else from.resume()
    }
    const send = (data: Buffer | "end"): void => {
      // Multiples of the golden ratio spread evenly between 0 and 1.
      queue.push({ sent: performance.now(), jitter: (++this.chunks * 0.618_033_988_75) % 1, data })
      bytes += data.length
      deliver()
    }
    const unsubscribe = this.changes.subscribe(deliver)
    from.on("data", send).once("end", () => send("end"))
    to.on("drain", deliver).once("close", () => {
      unsubscribe()
      clearTimeout(timer)
    })
  }
}
