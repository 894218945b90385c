import type { Socket } from "node:net"
import { awaitClosed } from "@drive/process"
import * as Effect from "effect/Effect"
import { describeCause } from "../run-main.ts"

/** Runs an effect as the answer to a client's call. It is interrupted if the client hangs up. */
export const answer = <A>(client: Socket, effect: Effect.Effect<A, unknown>): Promise<A> =>
  effect.pipe(
    Effect.catchCause((cause) => Effect.fail(new Error(describeCause(cause)))),
    Effect.raceFirst(Effect.andThen(awaitClosed(client), Effect.fail(new Error("The client hung up.")))),
    Effect.runPromise,
  )
