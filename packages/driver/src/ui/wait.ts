import * as Effect from "effect/Effect"
import { InputError, type UiError, UiWaitTimeoutError } from "../errors.ts"
import { type Channel, showScreen } from "./channel.ts"

const defaultTimeoutMs = 5000

/** Gives a wait its deadline. `waitingFor` says, at the deadline, what did not come. */
export function withDeadline<A>(
  channel: Channel,
  wait: Effect.Effect<A, UiError>,
  waitingFor: () => string,
  timeout: number = defaultTimeoutMs,
): Effect.Effect<A, UiError> {
  if (!(timeout >= 0))
    return Effect.fail(new InputError({ message: `The timeout ${timeout} is not a number of milliseconds.` }))
  return Effect.timeoutOrElse(channel.guard(wait), {
    duration: timeout,
    orElse: () => {
      const message = `Waited ${timeout} ms for ${waitingFor()}. ${showScreen(channel.terminal)}`
      return Effect.fail(new UiWaitTimeoutError({ message, frame: channel.terminal.screen.frame() }))
    },
  })
}

/** The first value of `probe` that is not undefined, asked now and again whenever the screen has changed. */
export const askUntil = <A>(
  channel: Channel,
  probe: Effect.Effect<A | undefined, UiError>,
): Effect.Effect<A, UiError> =>
  Effect.suspend(() => {
    let changed = true
    const unsubscribe = channel.changes.subscribe(() => (changed = true))
    const attempt = channel.changes
      .until(() => changed || undefined)
      .pipe(
        Effect.andThen(() => {
          changed = false
          return probe
        }),
      )
    return Effect.repeat(attempt, { until: (value): value is A => value !== undefined }).pipe(
      Effect.ensuring(Effect.sync(unsubscribe)),
    )
  })

/** A query as a message shows it. */
export const describe = (query: unknown): string => (query instanceof RegExp ? String(query) : JSON.stringify(query))
