import { type Cell, type Frame, lineCells, lineText, sameLine, sameStyle } from "@drive/frame"
import * as Effect from "effect/Effect"
import { type FailedCheck, symptom } from "../failed-check.ts"
import type { Observation } from "../observation.ts"
import type { Watcher, StepError } from "../watcher.ts"

/** A blank shows only its background. */
const looksSame = (a: Cell, b: Cell | undefined): boolean =>
  a.text === b?.text && (a.text === " " ? a.bg.join() === b.bg.join() : sameStyle(a, b))

/** The first row in which two frames of one size look different. */
export function firstDifferentRow(shown: Frame, redrawn: Frame): number | undefined {
  const row = shown.lines.findIndex((line, y) => {
    const other = redrawn.lines[y] ?? line
    if (line === other || sameLine(line, other)) return false
    const cells = new Map(lineCells(other).map((cell) => [cell.x, cell]))
    return !lineCells(line).every((cell) => looksSame(cell, cells.get(cell.x)))
  })
  return row < 0 ? undefined : row
}

const quote = ({ lines }: Frame, row: number): string =>
  JSON.stringify(
    lineText(lines[row] ?? { spans: [] })
      .trim()
      .replace(/ {3,}/g, "  "),
  )

/** Has the TUI draw every cell again, which must change none of a screen that is still. */
export const checkRedraw = Effect.fnUntraced(function* (
  watcher: Watcher,
  seen: Observation,
): Effect.fn.Return<FailedCheck | undefined, StepError> {
  const { session } = watcher
  const drawn = watcher.answered(Effect.andThen(session.drawn, session.frame))
  const redraw = Effect.andThen(watcher.answered(session.guard(session.call("repaint", null))), drawn)
  const shown = yield* drawn
  const redrawn = yield* redraw
  const row = firstDifferentRow(shown, redrawn)
  if (row === undefined) return undefined
  // The TUI may have had something new to draw just then, or be animating.
  const moved = (yield* watcher.look).framesAsked !== seen.framesAsked
  if (moved || !(yield* session.stillFor(300)) || firstDifferentRow(redrawn, yield* redraw) !== undefined)
    return undefined
  const [was, is] = [quote(shown, row), quote(redrawn, row)]
  const change = was === is ? `the colours of row ${row + 1}: ${is}` : `row ${row + 1} from ${was} to ${is}`
  return symptom("redraw", "stale cells", `A full redraw changes ${change}`)
})
