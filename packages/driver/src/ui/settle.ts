import * as Effect from "effect/Effect"
import type { UiError } from "../errors.ts"
import { backendWork } from "../rest.ts"
import { type Channel, quietMs } from "./channel.ts"
import type { WaitOptions } from "./types.ts"
import { withDeadline } from "./wait.ts"

/** The deadline of settling, unless one is given. */
export const settleTimeoutMs = 30_000

/** The server passes on the text of an unfinished response in batches, 100 ms apart. */
const heldTextMs = 200

/** What a TUI is still doing, or undefined. */
export const tuiWork = (channel: Channel): Effect.Effect<string | undefined, UiError> =>
  Effect.suspend(() =>
    channel.can("ui.barrier")
      ? Effect.map(
          channel.ask("ui.barrier", "working", { idle: channel.backend.activity.idle }),
          (work) => work ?? undefined,
        )
      : Effect.undefined,
  )

/** Waits until the backend and the TUI have no work left, and nothing then changes for a whole quiet window. */
export function settle(
  channel: Channel,
  { timeout = settleTimeoutMs }: WaitOptions = {},
): Effect.Effect<void, UiError> {
  let obstacle = "the screen keeps changing"
  const atRest = (work: string | undefined): boolean => {
    obstacle = work ?? "the screen keeps changing"
    return work === undefined
  }
  const attempt = Effect.gen(function* () {
    yield* channel.changes.until(() => atRest(backendWork(channel.backend)) || undefined)
    const window = channel.backend.model.status().held > 0 ? quietMs + heldTextMs : quietMs
    if (!(yield* channel.stillFor(window))) return false
    // The window proves nothing about a TUI that was too busy to draw, so it must now also have nothing to add.
    const before = JSON.stringify(channel.terminal.screen.frame())
    if (!atRest(yield* tuiWork(channel))) return false
    yield* channel.send([""])
    return atRest(backendWork(channel.backend)) && before === JSON.stringify(channel.terminal.screen.frame())
  })
  const settled = Effect.asVoid(Effect.repeat(attempt, { until: (done) => done }))
  return withDeadline(channel, settled, () => `the TUI to settle, but ${obstacle}`, timeout)
}
