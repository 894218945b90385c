import { type Cell, lineFromCells, sameLine } from "./cells.ts"
import { hexColor, shownColors } from "./colors.ts"
import type { TextMatch } from "./find.ts"
import { Attribute, type Frame, type Line, type Rgba, type Span } from "./frame.ts"
import { spanGraphemes } from "./graphemes.ts"

/** How frames differ. `color` covers bold, underline and the like too. */
export type ChangeKind = "size" | "text" | "color" | "cursor"

/** A run of cells that differ in one way. A cell with other text counts as `text`, whatever its colours. */
export interface ChangedCells extends TextMatch {
  readonly kind: Exclude<ChangeKind, "size">
}

/** All that differs between two frames. They look the same when `kinds` is empty. */
export interface FrameDiff {
  readonly kinds: ReadonlyArray<ChangeKind>
  readonly cells: ReadonlyArray<ChangedCells>
}

const rules = Attribute.underline | Attribute.strikethrough
const faces = rules | Attribute.bold | Attribute.italic | Attribute.blink

/** A style as it shows: a blank cell has no ink, unless a line runs through it. */
function lookOf(cell: Span): string {
  const { fg, bg } = shownColors(cell)
  const inkless = cell.text === " " && (cell.attributes & rules) === 0
  return inkless ? hexColor(bg) : `${hexColor(bg)}${hexColor(fg)}${cell.attributes & faces}`
}

/** A cell, with text that it shares with those whose style looks the same. */
export interface Column extends Cell {
  readonly look: string
}

/** The cell that covers each column of a row. */
export function columnsOf(line: Line | undefined): Array<Column> {
  const columns: Array<Column> = []
  for (const span of line?.spans ?? []) {
    const { fg, bg, attributes } = span
    // Looks take most of a diff's time, and a span has only two.
    let blank: string | undefined
    let inked: string | undefined
    for (const { text, width } of spanGraphemes(span)) {
      const look = text === " " ? (blank ??= lookOf({ ...span, text })) : (inked ??= lookOf({ ...span, text }))
      const cell = { text, fg, bg, attributes, width, x: columns.length, look }
      while (columns.length < cell.x + width) columns.push(cell)
    }
  }
  return columns
}

function compare(a: Column | undefined, b: Column | undefined): ChangedCells["kind"] | undefined {
  if (a === undefined || b === undefined) return a === b ? undefined : "text"
  if (a.text !== b.text || a.x !== b.x) return "text"
  return a.look === b.look ? undefined : "color"
}

function diffLine(before: Line | undefined, after: Line | undefined, y: number): Array<ChangedCells> {
  if (before !== undefined && sameLine(before, after)) return []
  const [a, b] = [columnsOf(before), columnsOf(after)]
  const runs: Array<ChangedCells & { width: number }> = []
  for (let x = 0; x < Math.max(a.length, b.length); x++) {
    const kind = compare(a[x], b[x])
    const last = runs.at(-1)
    if (kind === undefined) continue
    if (last?.kind === kind && last.x + last.width === x) last.width++
    else runs.push({ kind, x, y, width: 1 })
  }
  return runs
}

const cursorOf = ({ cursor: [x, y], cursorVisible }: Frame): Array<ChangedCells> =>
  cursorVisible === true ? [{ kind: "cursor", x, y, width: 1 }] : []

/** Compares what two frames show, cell by cell. What cannot be seen, such as the ink of a blank, does not count. */
export function diffFrames(before: Frame, after: Frame): FrameDiff {
  const rows = Math.max(before.lines.length, after.lines.length)
  const cells = Array.from({ length: rows }, (_, y) => diffLine(before.lines[y], after.lines[y], y)).flat()
  if (JSON.stringify(cursorOf(before)) !== JSON.stringify(cursorOf(after)))
    cells.push(...cursorOf(before), ...cursorOf(after))
  const resized = before.cols !== after.cols || before.rows !== after.rows
  const kinds = (["text", "color", "cursor"] as const).filter((kind) => cells.some((cell) => cell.kind === kind))
  return { kinds: resized ? ["size", ...kinds] : kinds, cells }
}

const lineLook = (line: Line): string =>
  columnsOf(line)
    .map(({ x, look, width, text }, column) => (x === column ? `${look} ${width}${text}` : ""))
    .join("")

/** Text that two frames share exactly when `diffFrames` finds nothing between them. */
export const frameLook = (frame: Frame): string =>
  JSON.stringify([frame.cols, frame.rows, cursorOf(frame), frame.lines.map(lineLook)])

/** The background that marks each kind of change in a difference picture. */
export const changeColors: Readonly<Record<ChangedCells["kind"], Rgba>> = {
  text: [205, 40, 70, 255],
  color: [170, 110, 0, 255],
  cursor: [40, 110, 220, 255],
}

const ground: Rgba = [16, 16, 18, 255]
const faded: Span = { text: " ", fg: [105, 105, 112, 255], bg: ground, attributes: 0, width: 1 }
const white: Rgba = [255, 255, 255, 255]

/** The difference picture, as a frame: `after` in grey with its changed cells marked. Text that is gone is struck out. */
export function differenceFrame(before: Frame, after: Frame, { cells } = diffFrames(before, after)): Frame {
  const cols = Math.max(before.cols, after.cols)
  const rows = Math.max(before.rows, after.rows)
  const marks = Array.from<Rgba | undefined>({ length: cols * rows })
  for (const { kind, x, y, width } of cells.toReversed())
    marks.fill(changeColors[kind], y * cols + x, y * cols + x + width)
  const lines = Array.from({ length: rows }, (_, y) => {
    const [old, now] = [columnsOf(before.lines[y]), columnsOf(after.lines[y])]
    const row: Array<Span> = []
    for (let x = 0; x < cols; x += now[x]?.width ?? 1) {
      const { text, width } = now[x] ?? faded
      const bg = marks[y * cols + x]
      // Between the words of new text, old letters would only garble it.
      const hasRoom = text === " " && (now[x + 1]?.text ?? " ") === " "
      const gone = hasRoom && old[x]?.width === 1 ? (old[x]?.text ?? " ") : " "
      if (bg === undefined) row.push({ text, width, fg: faded.fg, bg: faded.bg, attributes: 0 })
      else if (gone === " ") row.push({ text, width, fg: white, bg, attributes: 0 })
      else row.push({ text: gone, width, fg: white, bg, attributes: Attribute.strikethrough })
    }
    return lineFromCells(row)
  })
  return { cols, rows, cursor: [0, 0], lines }
}
