import { lackingColors, layoutOf, logTail, simulatedModel } from "@drive/opencode"
import * as Effect from "effect/Effect"
import { ConfigError, type DriverError, OpenCodeError, UiTimeoutError } from "../errors.ts"
import { openCodeLog } from "../home.ts"
import { type ServerRunner, startSeconds } from "../server.ts"
import type { TuiSession } from "./session.ts"

/** Fails for a TUI that booted, but could not load a plugin or a theme. */
export const loadError = Effect.fnUntraced(function* (
  home: string,
  failures: ReadonlyArray<string>,
): Effect.fn.Return<never, ConfigError> {
  const said = failures.join("; ").replaceAll(`${home}/`, "")
  const theme = /Failed to load theme: (.+?):/.exec(said)?.[1]
  const summary = `The TUI says: ${said}${theme === undefined ? "" : yield* lackingColors(layoutOf(home), theme)}`
  return yield* new ConfigError({ message: summary + logTail(openCodeLog(home), { explained: true }), summary })
})

/**
 * OpenCode gives the terminal only a moment to answer for its palette, and misses that while it is busy booting. It
 * then shows its default theme in place of `system`, until it is told to ask again.
 */
const offerPalette = Effect.fnUntraced(function* (session: TuiSession): Effect.fn.Return<void, DriverError> {
  const { terminal } = session
  const wasRead = terminal.until(() => terminal.screen.paletteWasRead || undefined)
  for (let offers = 0; offers < 5 && !terminal.screen.paletteWasRead; offers++)
    yield* Effect.andThen(terminal.write(terminal.screen.colorsNotice), Effect.timeoutOption(wasRead, 1000))
  yield* session.drawn
})

const ready = Effect.fnUntraced(function* (
  session: TuiSession,
  server: ServerRunner,
  name: string,
): Effect.fn.Return<ReadonlyArray<string>, DriverError> {
  const { instance, terminal } = session
  // The plugin connects before the prompt is drawn, so a prompt without it means that it will not come.
  yield* session.changes.until(
    () => session.plugin ?? (terminal.screen.text().includes(simulatedModel.name) || undefined),
  )
  const hello = session.plugin?.hello
  yield* server.changes.until(() => server.loaded)
  yield* instance.negotiate("tui", name, hello)
  session.capabilities = hello?.capabilities ?? []
  const failures = hello === undefined ? [] : yield* session.call("ready", null)
  yield* session.drawn
  if (instance.usesPalette()) yield* offerPalette(session)
  yield* instance.generation.checkTui?.(instance.setup) ?? Effect.void
  const others = failures.filter((failure) => !/\/plugins\/opencode-drive(:|$)/.test(failure))
  return [...others, ...(yield* session.crashes)]
})

/** A TUI that crashes, as v1 does over a theme with a wrong colour, stays up to say so. */
const crash = (session: TuiSession): Effect.Effect<never, OpenCodeError> =>
  Effect.flatMap(
    session.changes.until(() => /^ *opencode crashed$/im.test(session.terminal.screen.text()) || undefined),
    () => new OpenCodeError({ message: session.withScreen("The TUI crashed as it started.").message }),
  )

/** Waits until a new TUI's prompt takes input, and gives what it says that it could not load. */
export const awaitBoot = (
  session: TuiSession,
  server: ServerRunner,
  name: string,
): Effect.Effect<ReadonlyArray<string>, DriverError> =>
  Effect.timeoutOrElse(session.guard(Effect.raceFirst(crash(session), ready(session, server, name))), {
    duration: startSeconds * 1000,
    orElse: () => {
      const fields = session.withScreen(`The TUI did not reach its prompt in ${startSeconds} s.`)
      const log = logTail(openCodeLog(session.instance.layout.home))
      return new UiTimeoutError({
        ...fields,
        message: fields.message + log,
        operation: "tuis.launch",
        milliseconds: startSeconds * 1000,
      })
    },
  })
