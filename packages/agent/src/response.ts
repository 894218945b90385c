import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { ProviderError } from "./errors.ts"
import { addUsage } from "./messages.ts"
import { toProviderError } from "./providers/failure.ts"
import type { ProviderEvent, ProviderRequest } from "./providers/provider.ts"
import type { Turn } from "./runtime.ts"

/** How a response ended. */
export type Finish = Extract<ProviderEvent, { type: "finish" }>

/** Makes one request, passes on each event of the response, and counts its tokens. */
export const respond = Effect.fnUntraced(function* (
  { runtime, emit }: Turn,
  request: Omit<ProviderRequest, "signal">,
  onEvent: (event: Exclude<ProviderEvent, Finish>) => Effect.Effect<void>,
): Effect.fn.Return<Finish, ProviderError, Scope.Scope> {
  const { provider, secrets } = runtime
  const signal = yield* Effect.abortSignal
  const failure = (cause: unknown): ProviderError => {
    const { message, status, retryAfterMs } = toProviderError(cause)
    return new ProviderError({ message: secrets.redact(message), status, retryAfterMs, cause })
  }
  let finish: Finish | undefined
  yield* Stream.runForEach(Stream.fromAsyncIterable(provider.stream({ ...request, signal }), failure), (event) =>
    event.type === "finish" ? Effect.sync(() => (finish = event)) : onEvent(event),
  )
  if (finish === undefined)
    return yield* new ProviderError({ message: "The model's response ended before it was complete." })
  runtime.usage = addUsage(runtime.usage, finish.usage)
  emit({ type: "usage", model: provider.model, usage: finish.usage })
  return finish
}, Effect.scoped)

const firstDelayMs = 500
const longestDelayMs = 60_000

const isTransient = ({ status }: ProviderError): boolean =>
  status === undefined || status >= 500 || [408, 409, 429].includes(status)

/** Runs `work` again after a failure that may pass, waiting as the provider asks or else twice as long each time. */
export function withRetries<A>(
  turn: Turn,
  work: Effect.Effect<A, ProviderError>,
  attempt = 1,
): Effect.Effect<A, ProviderError> {
  return Effect.catch(work, (error) => {
    const delayMs = error.retryAfterMs ?? Math.min(firstDelayMs * 2 ** (attempt - 1), longestDelayMs)
    if (attempt > turn.runtime.maxRetries || !isTransient(error) || delayMs > longestDelayMs) return Effect.fail(error)
    turn.emit({ type: "retry", attempt, delayMs, message: error.message })
    return Effect.andThen(Effect.sleep(delayMs), withRetries(turn, work, attempt + 1))
  })
}
