import { messageOf } from "@drive/process"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"

/** The bridge or its engine could not start, or a turn failed. */
export class BridgeError extends Data.TaggedError("BridgeError")<{
  readonly message: string
  readonly cause?: unknown
}> {}

/** A request is refused with this status. */
export class RequestError extends Data.TaggedError("RequestError")<{
  readonly status: number
  readonly message: string
  /** The whole reply, where OpenCode's API has a shape of its own for it. */
  readonly body?: object
}> {}

/** Waits for a Promise of an engine's. */
export const attempt = <A>(work: () => Promise<A>): Effect.Effect<A, BridgeError> =>
  Effect.tryPromise({ try: work, catch: (cause) => new BridgeError({ message: messageOf(cause), cause }) })
