import type { TuiOptions } from "@drive/driver"
import { type DriverError, LifecycleError } from "@drive/driver/errors"
import type { Instance } from "@drive/driver/instance"
import * as Effect from "effect/Effect"

/** An effect that ends each TUI of an instance and launches another like it. One that fails is tried again next time. */
export function tuiRelauncher({ tuis, backend }: Instance): Effect.Effect<void, DriverError> {
  const owed = new Map<string, TuiOptions>()
  return Effect.gen(function* () {
    for (const [name, { tui, channel }] of tuis.open) {
      owed.set(name, { viewport: channel.terminal.screen.viewport, recording: tui.recording !== undefined })
      yield* tui.close()
    }
    if (owed.size === 0) yield* new LifecycleError({ message: "No TUI is open." })
    for (const [name, options] of owed) {
      yield* backend.guard(tuis.launch(name, options))
      owed.delete(name)
    }
  })
}
