import type { Errors, Ui, WaitOptions } from "@drive/driver"
import { type Mask, type Normalized, normalizeFrame } from "@drive/frame"
import * as Effect from "effect/Effect"

/** Releases differ in their version, at the bottom right, and that is no change worth showing. */
const version: Mask = {
  name: "version",
  pattern: /(?<= {2})(?:\d+\.\d+\.\d+\S*|local)(?= {1,3}$)/,
  replacement: "0.0.0",
  align: "right",
  rows: [-1, -2],
}

/** How to take a still. */
export interface StillScreenOptions extends WaitOptions {
  /** Text of your own that varies between runs. */
  readonly masks?: ReadonlyArray<Mask> | undefined
}

/** The screen as it is now, with durations, the version and whatever `masks` match rewritten to fixed text. */
export const normalizedScreen = (ui: Ui, masks: ReadonlyArray<Mask> = []): Effect.Effect<Normalized, Errors.UiError> =>
  Effect.map(ui.captureFixed(), (fixed) => {
    const { frame, normalized } = normalizeFrame(fixed.frame, [version, ...masks])
    return { frame, normalized: [...fixed.normalized, ...normalized] }
  })

/** Waits until the screen is still, and gives it normalised: the same frame in every run. */
export const stillScreen = (
  ui: Ui,
  { masks, timeout }: StillScreenOptions = {},
): Effect.Effect<Normalized, Errors.UiError> => Effect.andThen(ui.settle({ timeout }), normalizedScreen(ui, masks))
