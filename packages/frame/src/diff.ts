import { type Cell, frameFromCells, lineCells, sameLine } from "./cells.ts"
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

/** The cell that covers each column. */
const columnsOf = (line: Line | undefined): Array<Cell> =>
  line === undefined ? [] : lineCells(line).flatMap((cell) => Array.from({ length: cell.width }, () => cell))

function compare(a: Cell | undefined, b: Cell | undefined): ChangedCells["kind"] | undefined {
  if (a === undefined || b === undefined) return a === b ? undefined : "text"
  if (a.text !== b.text || a.x !== b.x) return "text"
  return lookOf(a) === lookOf(b) ? undefined : "color"
}

function diffLine(before: Line | undefined, after: Line | undefined, y: number): Array<ChangedCells> {
  if (before !== undefined && sameLine(before, after)) return []
  const [a, b] = [columnsOf(before), columnsOf(after)]
  const runs: Array<ChangedCells> = []
  for (let x = 0; x < Math.max(a.length, b.length); x++) {
    const kind = compare(a[x], b[x])
    const last = runs.at(-1)
    if (kind === undefined) continue
    if (last?.kind === kind && last.x + last.width === x) runs[runs.length - 1] = { ...last, width: last.width + 1 }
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

/** Each cell's look, worked out once a span. */
const lineLook = ({ spans }: Line): string =>
  spans
    .flatMap((span) => {
      const [blank, inked] = [" ", "x"].map((text) => lookOf({ ...span, text }))
      return spanGraphemes(span).map(({ text, width }) => `${text === " " ? blank : inked} ${width}${text}`)
    })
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
  const marks = new Map<number, Rgba>()
  for (const { kind, x, y, width } of cells.toReversed())
    for (let column = x; column < x + width; column++) marks.set(y * cols + column, changeColors[kind])
  const lines = Array.from({ length: rows }, (_, y) => {
    const [old, now] = [columnsOf(before.lines[y]), columnsOf(after.lines[y])]
    return Array.from({ length: cols }, (__, x): Array<Span> => {
      const { text, width, x: start } = now[x] ?? { ...faded, x }
      const bg = marks.get(y * cols + x)
      if (start !== x) return []
      if (bg === undefined) return [{ ...faded, text, width }]
      // Between the words of new text, old letters would only garble it.
      const hasRoom = text === " " && (now[x + 1]?.text ?? " ") === " "
      const gone = hasRoom && old[x]?.width === 1 ? old[x].text : " "
      const attributes = gone === " " ? 0 : Attribute.strikethrough
      return [{ text: gone === " " ? text : gone, width, fg: white, bg, attributes }]
    }).flat()
  })
  return frameFromCells({ cols, rows, cursor: [0, 0] }, lines)
}
