import { Readable, type Writable } from "node:stream"
import * as Effect from "effect/Effect"

/** Waits until a socket or a response has closed. */
export const awaitClosed = (stream: Writable): Effect.Effect<void> =>
  Effect.callback((resume) => {
    const closed = (): void => resume(Effect.void)
    if (stream.closed) closed()
    else stream.once("close", closed)
    // A socket that nobody reads never hears of its end.
    if (stream instanceof Readable && stream.readableFlowing === null) stream.resume()
    return Effect.sync(() => stream.off("close", closed))
  })
