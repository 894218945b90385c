import { Attribute, type Line, lineFromCells, type Rgba, type Span, textGraphemes } from "@drive/frame"

/** Half a row of margin, the bar's padding, its text, and the same again. */
export const footerRows = 3

const bar: Rgba = [32, 32, 36, 255]
const accent: Rgba = [250, 178, 131, 255]
const bright: Rgba = [238, 238, 238, 255]
const muted: Rgba = [150, 150, 158, 255]

/** A time as `m:ss`, or `h:mm:ss` from an hour on. */
export function timecode(ms: number): string {
  const seconds = Math.floor(ms / 1000)
  const pad = (value: number): string => String(value % 60).padStart(2, "0")
  const minutes = Math.floor(seconds / 60)
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${pad(minutes)}`}:${pad(seconds)}`
}

/** The cells of a text on the bar, cut to `room` columns with an ellipsis. */
function words(text: string, room: number, fg: Rgba, attributes = 0): Array<Span> {
  const all = textGraphemes(text.slice(0, 4000).replace(/[\s\p{Cc}]+/gu, " "))
  let width = 0
  const kept = widthOf(all) <= room ? all : [...all.filter((one) => (width += one.width) < room), ellipsis]
  return room < 1 ? [] : kept.map((grapheme) => ({ ...grapheme, fg, bg: bar, attributes }))
}

const ellipsis = { text: "…", width: 1 }

const widthOf = (cells: ReadonlyArray<{ readonly width: number }>): number =>
  cells.reduce((sum, cell) => sum + cell.width, 0)

/** The rows of the bar under a video, on the colour `ground`: the caption at the left, brand and time at the right. */
export function footerLines(cols: number, ground: Rgba, caption: string, brand: string, time: string): Array<Line> {
  const run = (text: string, width: number, fg: Rgba, bg: Rgba): Array<Span> =>
    width > 0 ? [{ text: text.repeat(width), fg, bg, attributes: 0, width }] : []
  const inner = cols - 2
  const right = words(`${brand === "" ? "" : `${brand} · `}${time}`, Math.ceil(inner / 2), muted)
  const label = words(caption, inner - widthOf(right) - 6, bright, Attribute.bold)
  const left = label.length === 0 ? [] : [...run("●", 1, accent, bar), ...run(" ", 1, bar, bar), ...label]
  const pad = run(" ", 1, bar, bar)
  const gap = run(" ", inner - 2 - widthOf(left) - widthOf(right), bar, bar)
  const margin = run(" ", 1, ground, ground)
  const middle = [...pad, ...left, ...gap, ...right, ...pad]
  return [run("▄", inner, bar, ground), middle, run("▀", inner, bar, ground)].map((cells) =>
    lineFromCells([...margin, ...cells, ...margin]),
  )
}
