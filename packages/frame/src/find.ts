import { lineCells } from "./cells.ts"
import type { Frame, Line } from "./frame.ts"
import { lineText } from "./text.ts"

/** A run of cells in one row. */
export interface TextMatch {
  readonly x: number
  readonly y: number
  readonly width: number
}

function findInLine(line: Line, y: number, pattern: RegExp): Array<TextMatch> {
  if (lineText(line).search(pattern) < 0) return []
  const cells = lineCells(line)
  const cellOfUnit = cells.flatMap((cell) => Array.from({ length: cell.text.length }, () => cell))
  const text = cells.map((cell) => cell.text).join("")
  return Array.from(text.matchAll(pattern)).flatMap(({ index, 0: { length } }) => {
    const first = cellOfUnit[index]
    const last = cellOfUnit[index + length - 1]
    return length > 0 && first && last ? [{ x: first.x, y, width: last.x + last.width - first.x }] : []
  })
}

/** Where literal text or a pattern shows, in reading order. A match lies within one row and is never empty. */
export function findText(frame: Frame, query: string | RegExp): Array<TextMatch> {
  const pattern =
    typeof query === "string"
      ? new RegExp(query.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), "g")
      : new RegExp(query, `${query.flags.replace(/[gy]/g, "")}g`)
  return frame.lines.flatMap((line, y) => findInLine(line, y, pattern))
}
