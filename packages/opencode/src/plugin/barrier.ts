import { writeSync } from "node:fs"
import { setImmediate } from "node:timers/promises"
import { barrierOsc } from "../protocol.ts"
import type { Renderer } from "./renderer.ts"

/** A renderer that animates is never idle. By the start of its third frame, two whole ones have shown the input. */
const framesAfterInput = 3

/** Waits until what has changed so far is on the screen. Only then do widgets hold their new text. */
export function drawn(renderer: Renderer): Promise<void> {
  return new Promise((resolve) => {
    let frames = 0
    const done = (): void => {
      renderer.removeFrameCallback(count)
      resolve()
    }
    const count = async (): Promise<void> => {
      if (++frames === framesAfterInput) done()
    }
    renderer.setFrameCallback(count)
    void renderer.idle().then(done, done)
  })
}

async function echo(renderer: Renderer, marker: string): Promise<void> {
  // Handlers of pastes and of Enter put their work off until after the event.
  await new Promise((resolve) => setTimeout(resolve))
  await drawn(renderer)
  for (let rest = marker; rest !== "";) {
    await renderer.nativeSession?.idle()
    try {
      rest = rest.slice(writeSync(1, rest))
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code !== "EAGAIN") throw cause
      await setImmediate()
    }
  }
}

/** Sends each barrier marker back once the input before it has been drawn. Returns the function that stops this. */
export function echoBarriers(renderer: Renderer): () => void {
  const claim = (sequence: string): boolean => {
    if (!sequence.startsWith(`\x1b]${barrierOsc};`)) return false
    // This fails only when the TUI is ending, which Drive sees for itself.
    echo(renderer, sequence).catch(() => {})
    return true
  }
  renderer.prependInputHandler(claim)
  return () => renderer.removeInputHandler(claim)
}
