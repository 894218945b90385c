// Assertions that retry: each holds as soon as the screen agrees, and fails at the deadline of a wait.
import { inspect } from "node:util"
import type { Errors, WaitOptions } from "@drive/driver"
import { findText, type Frame, hexColor, lineCells, shownColors } from "@drive/frame"
import * as Effect from "effect/Effect"
import type { MatcherState } from "vitest"
import { assertOn, type MatcherOutcome, type Received } from "./assertion.ts"

/** The colours that text shows in, as `#rrggbb`. */
export interface TextColors {
  readonly fg?: string
  readonly bg?: string
}

/** The outcome of a wait. With `not`, Vitest wants a match that did not pass. */
const outcomeOf = (
  { isNot }: MatcherState,
  wait: Effect.Effect<void, Errors.UiError>,
  explain: (error: Errors.UiWaitTimeoutError) => string,
): Effect.Effect<MatcherOutcome, Errors.UiError> =>
  Effect.catchTag(Effect.as(wait, { pass: !isNot, message: () => "" }), "UiWaitTimeoutError", (error) =>
    Effect.succeed({ pass: Boolean(isNot), message: () => explain(error) }),
  )

/** Waits until text is on screen or, with `not`, until it is gone. */
export function toContainText(
  this: MatcherState,
  received: Received,
  text: string | RegExp,
  options?: WaitOptions,
): Promise<MatcherOutcome> {
  return assertOn("toContainText", received, (ui) =>
    outcomeOf(this, ui.waitFor(text, { ...options, absent: Boolean(this.isNot) }), ({ message }) => message),
  )
}

/** For each place that shows some text, the colours of its letters. */
const colorsOf = (frame: Frame, text: string | RegExp): Array<Array<Required<TextColors>>> =>
  findText(frame, text).map(({ x, y, width }) => {
    const cells = lineCells(frame.lines[y] ?? { spans: [] }).filter((cell) => cell.x >= x && cell.x < x + width)
    const letters = cells.filter((cell) => cell.text !== " ")
    return (letters.length > 0 ? letters : cells)
      .map(shownColors)
      .map(({ fg, bg }) => ({ fg: hexColor(fg), bg: hexColor(bg) }))
  })

function checkColors(colors: TextColors): void {
  const given = Object.entries(colors ?? {})
  const valid = ([key, value]: [string, unknown]): boolean =>
    /^[fb]g$/.test(key) && /^#[\da-f]{6}$/i.test(String(value))
  if (given.length === 0 || !given.every(valid))
    throw new TypeError(`toHaveColor takes fg, bg or both, as in { fg: "#ff8800" }, and not ${inspect(colors)}.`)
}

/** Waits until text shows in some colours. With `not`, the text must show, and nowhere in those. */
export function toHaveColor(
  this: MatcherState,
  received: Received,
  text: string | RegExp,
  colors: TextColors,
  options?: WaitOptions,
): Promise<MatcherOutcome> {
  checkColors(colors)
  const fits = (shown: Required<TextColors>): boolean =>
    (["fg", "bg"] as const).every((key) => shown[key] === (colors[key]?.toLowerCase() ?? shown[key]))
  const holds = (frame: Frame): boolean => {
    const places = colorsOf(frame, text)
    return places.length > 0 && places.some((letters) => letters.every(fits)) !== Boolean(this.isNot)
  }
  const explain = ({ frame }: Errors.UiWaitTimeoutError): string => {
    const seen = new Set(colorsOf(frame, text).flatMap((letters) => letters.map(({ fg, bg }) => `${fg} on ${bg}`)))
    const found = seen.size === 0 ? "It is not on screen." : `It shows in ${[...seen].join(" and ")}.`
    return `Expected ${inspect(text)} ${this.isNot ? "not " : ""}to have the colours ${inspect(colors)}. ${found}`
  }
  return assertOn("toHaveColor", received, (ui) =>
    outcomeOf(
      this,
      ui.waitFor(() => Effect.map(ui.capture(), holds), options),
      explain,
    ),
  )
}
