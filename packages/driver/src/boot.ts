import { logTail, simulatedModel } from "@drive/opencode"
import * as Effect from "effect/Effect"
import { ConfigError, type DriverError, OpenCodeError, UiTimeoutError } from "./errors.ts"
import { openCodeLog } from "./home.ts"
import { type ServerSlot, startSeconds } from "./server.ts"
import { type Channel, showScreen } from "./ui/channel.ts"

/** A TUI that booted, but complained of a plugin or a theme. */
export const complaintError = (home: string, complaints: ReadonlyArray<string>): ConfigError =>
  new ConfigError({
    message: `The TUI says: ${complaints.join("; ").replaceAll(`${home}/`, "")}${logTail(openCodeLog(home))}`,
  })

const ready = Effect.fnUntraced(function* (
  channel: Channel,
  server: ServerSlot,
  name: string,
): Effect.fn.Return<ReadonlyArray<string>, DriverError> {
  const { backend, terminal } = channel
  // The plugin connects before the prompt is drawn, so a prompt without it means that it will not come.
  const legacy = (): "legacy" | undefined =>
    terminal.screen.text().includes(simulatedModel.name) ? "legacy" : undefined
  const half = yield* channel.changes.until(() => channel.half ?? legacy())
  const { model } = yield* server.changes.until(() => server.loaded)
  yield* backend.negotiate("tui", name, half === "legacy" ? undefined : half.hello)
  if (half !== "legacy") channel.capabilities = half.hello.capabilities
  const complaints = half === "legacy" ? [] : yield* channel.call("ready", { model })
  yield* channel.drawn
  yield* backend.generation.checkTui?.(backend.setup) ?? Effect.void
  return complaints.filter((complaint) => !complaint.endsWith("/plugins/opencode-drive"))
})

/** A TUI that crashes, as v1 does over a theme with a wrong colour, stays up to say so. */
const crash = ({ changes, terminal }: Channel): Effect.Effect<never, OpenCodeError> =>
  Effect.flatMap(
    changes.until(() => /^ *opencode crashed$/im.test(terminal.screen.text()) || undefined),
    () => new OpenCodeError({ message: `The TUI crashed as it started. ${showScreen(terminal)}` }),
  )

/** Waits until a new TUI's prompt takes input, and gives what it complained of. */
export const awaitBoot = (
  channel: Channel,
  server: ServerSlot,
  name: string,
): Effect.Effect<ReadonlyArray<string>, DriverError> =>
  Effect.timeoutOrElse(channel.guard(Effect.raceFirst(crash(channel), ready(channel, server, name))), {
    duration: startSeconds * 1000,
    orElse: () => {
      const log = logTail(openCodeLog(channel.backend.setup.layout.home))
      const message = `The TUI did not reach its prompt in ${startSeconds} s. ${showScreen(channel.terminal)}${log}`
      return Effect.fail(new UiTimeoutError({ message, frame: channel.terminal.screen.frame() }))
    },
  })
