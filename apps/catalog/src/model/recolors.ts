import { Attribute, type Column, columnsOf, type Frame, type FrameDiff, hexColor, shownColors } from "@drive/frame"

/** One way in which cells with the same text changed. */
export interface Recolor {
  readonly part: string
  readonly from: string
  readonly to: string
  readonly cells: number
}

/** The other attributes show in the colours. */
const faces = ["bold", "italic", "underline", "blink", "strikethrough"] as const

/** A blank cell shows no ink and no face, unless a line runs through it. */
function partsOf(cell: Column): Readonly<Record<string, string>> {
  const { fg, bg } = shownColors(cell)
  if (cell.look === hexColor(bg)) return { Background: cell.look, Style: "plain" }
  const style = faces.filter((face) => cell.attributes & Attribute[face]).join(" ") || "plain"
  return { Background: hexColor(bg), Text: hexColor(fg), Style: style }
}

interface Tally {
  readonly old: Column
  readonly now: Column
  cells: number
}

/** One pair of recoloured cells for each change of look, and how many there are like it. */
function tallyLooks(before: Frame, after: Frame, { cells }: FrameDiff): Array<Tally> {
  const [olds, nows] = [before.lines.map(columnsOf), after.lines.map(columnsOf)]
  const tallies = new Map<string, Tally>()
  for (const { x, y, width } of cells.filter(({ kind }) => kind === "color"))
    for (let column = x; column < x + width; column++) {
      const [old, now] = [olds[y]?.[column], nows[y]?.[column]]
      if (old === undefined || now === undefined) continue
      const key = `${old.look} ${now.look}`
      const tally = tallies.get(key) ?? { old, now, cells: 0 }
      tally.cells++
      tallies.set(key, tally)
    }
  return [...tallies.values()]
}

/** What became of each colour and style in the cells that a diff found recoloured, the commonest first. */
export function listRecolors(before: Frame, after: Frame, diff: FrameDiff): Array<Recolor> {
  const found = new Map<string, Recolor>()
  for (const { old, now, cells } of tallyLooks(before, after, diff)) {
    const next = partsOf(now)
    for (const [part, from] of Object.entries(partsOf(old))) {
      const to = next[part] ?? from
      const key = `${part} ${from} ${to}`
      if (from !== to) found.set(key, { part, from, to, cells: (found.get(key)?.cells ?? 0) + cells })
    }
  }
  return [...found.values()].toSorted((a, b) => b.cells - a.cells)
}
