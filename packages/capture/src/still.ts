import type { Errors, Ui, WaitOptions } from "@drive/driver"
import { type Mask, type Normalized, normalizeFrame } from "@drive/frame"
import * as Effect from "effect/Effect"

const duration = String.raw`(?:\d+ms|\d+\.\ds|\d+m \d+s)`

/** What OpenCode shows differently in each run, with no setting to stop it. Each is tied to the words beside it. */
export const openCodeMasks: ReadonlyArray<Mask> = [
  {
    name: "duration",
    pattern: new RegExp(String.raw`(?<=(?:Thought(?::.*)?|\S · \S.*) · )${duration}(?= |$)`),
    replacement: "1.0s",
  },
  { name: "countdown", pattern: /(?<=Retrying in )\d+s/, replacement: "60s" },
  // v1 spells out the instance's home in a session's footer.
  { name: "home", pattern: /(?<= )\/\S*\/run-\d{8}-\d{6}-[0-9a-f]{6}(?=\/files)/, replacement: "~", rows: [-1, -2] },
  {
    name: "version",
    pattern: /(?<= {2})(?:\d+\.\d+\.\d+\S*|local)(?= {1,3}$)/,
    replacement: "0.0.0",
    align: "right",
    rows: [-1, -2],
  },
]

/** How to take a still. */
export interface StillOptions extends WaitOptions {
  /** Applied after `openCodeMasks`. */
  readonly masks?: ReadonlyArray<Mask> | undefined
}

/** The screen as it is now, with durations, the version and whatever `masks` match rewritten to fixed text. */
export const normalizedScreen = (ui: Ui, masks: ReadonlyArray<Mask> = []): Effect.Effect<Normalized, Errors.UiError> =>
  Effect.map(ui.capture(), (frame) => normalizeFrame(frame, [...openCodeMasks, ...masks]))

/** Waits until the screen is still, and gives it normalised: the same frame in every run. */
export const stillScreen = (ui: Ui, { masks, timeout }: StillOptions = {}): Effect.Effect<Normalized, Errors.UiError> =>
  Effect.andThen(ui.settle({ timeout }), normalizedScreen(ui, masks))
