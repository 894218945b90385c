// Why a wait did not find its text.
import { hasText } from "@drive/frame"
import { replay } from "./film.ts"
import { seconds } from "./format.ts"
import type { Tape } from "./tape.ts"

/** The last stretch of time for which text showed. */
function lastShown(tape: Tape, sought: string | RegExp): { from: number; until: number } | undefined {
  for (const [index, reel] of [...tape.reels.entries()].toReversed()) {
    let found: { from: number; until: number } | undefined
    let showing = false
    for (const { screen, from } of replay(reel)) {
      const showed = showing
      showing = hasText(screen.text(), sought)
      if (showing && !showed) found = { from, until: tape.reels[index + 1]?.events[0]?.at ?? performance.now() }
      if (showed && !showing && found) found.until = from
    }
    if (found !== undefined) return found
  }
  return undefined
}

/** The part of a row that takes the fewest edits to become `sought`, by Sellers' algorithm. Case is free. */
function nearestIn(row: string, sought: string): { edits: number; text: string } {
  const wanted = sought.toLowerCase().split("")
  let column = [{ edits: 0, start: 0 }, ...wanted.map((_, index) => ({ edits: index + 1, start: 0 }))]
  let best = { edits: wanted.length, text: "" }
  for (const [x, letter] of row.split("").entries()) {
    let cell = { edits: 0, start: x + 1 }
    const next = [cell]
    for (const [index, unit] of wanted.entries()) {
      const [diagonal = cell, left = cell] = [column[index], column[index + 1]]
      const swap = diagonal.edits + (unit === letter.toLowerCase() ? 0 : 1)
      const gap = left.edits < cell.edits ? left : cell
      cell = swap <= gap.edits + 1 ? { ...diagonal, edits: swap } : { ...gap, edits: gap.edits + 1 }
      next.push(cell)
    }
    column = next
    if (cell.edits <= best.edits) best = { edits: cell.edits, text: row.slice(cell.start, x + 1) }
  }
  return best
}

/** Text longer than a row cannot be near to one, and would take long to compare. */
const longestCompared = 200

const squeezed = (text: string): string => text.replace(/[\s\u2500-\u259f]+/g, "")

/** What on a screen comes closest to some text, as a sentence. Empty if nothing comes close. */
export function nearestMatch(screen: string, sought: string): string {
  const rows = screen.split("\n")
  const bare = squeezed(sought)
  if (bare !== "" && squeezed(screen).includes(bare) && !rows.some((row) => squeezed(row).includes(bare)))
    return "It is on screen, but broken over rows. Wait for a part that fits in one."
  if (sought.length > longestCompared) return ""
  const candidates = rows.map((row, y) => ({ y, ...nearestIn(row, sought) }))
  const [best] = candidates.toSorted((a, b) => a.edits - b.edits)
  return best === undefined || best.edits > sought.length * 0.4
    ? ""
    : `The nearest text is ${JSON.stringify(best.text.trim())}, in row ${best.y + 1}.`
}

/** A wait for text that has just timed out. Times are by `performance.now()`. */
export interface MissedWait {
  readonly sought: string | RegExp
  readonly startedAt: number
  /** The text of the screen at the deadline. */
  readonly screen: string
}

/** Says when the text was on screen or else what comes closest, with times counted from `origin`. */
export function explainMiss(tape: Tape, origin: number, { sought, startedAt, screen }: MissedWait): string {
  const shown = lastShown(tape, sought)
  if (shown === undefined) {
    const nearest = typeof sought === "string" ? nearestMatch(screen, sought) : ""
    return nearest || (tape.cut ? "It has not been on screen lately." : "It was never on screen.")
  }
  const gone = shown.until < startedAt ? `, and went ${seconds(startedAt - shown.until)} before the wait began` : ""
  return `It was on screen from ${seconds(shown.from - origin)} to ${seconds(shown.until - origin)} of the run${gone}.`
}
