import type { Ui } from "@drive/driver"
import * as Effect from "effect/Effect"
import { runnerOf } from "./awaitable.ts"

/** The outcome of a matcher. */
export interface MatcherOutcome {
  readonly pass: boolean
  message(): string
}

/** What `expect` was given: a `ui`, a `tui` or a driver, unless it is a mistake. */
export type Received = Partial<Ui & { readonly ui: Ui }> | null | undefined

/** Runs a matcher's check on a `ui`. A test that ends before it has, for want of an `await`, fails. */
export function assertOn(
  matcher: string,
  received: Received,
  check: (ui: Ui) => Effect.Effect<MatcherOutcome, unknown>,
): Promise<MatcherOutcome> {
  const ui = received?.ui ?? received
  if (ui?.capture === undefined) return Promise.reject(new TypeError(`${matcher} takes a ui, a tui or a driver.`))
  const checked = check(ui as Ui)
  const runner = runnerOf(ui)
  if (runner === undefined) return Effect.runPromise(checked)
  const unawaited = new Error(`The test ended before its ${matcher} did. Put await before the expect.`)
  runner.assertions.add(unawaited)
  // Once the test has failed for that, nobody is left to hear how the check ends.
  return runner.run(checked).finally(() => runner.assertions.delete(unawaited) || new Promise(() => {}))
}
