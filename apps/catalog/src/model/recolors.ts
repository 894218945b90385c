import { Attribute, type Cell, type Frame, frameCells, type FrameDiff, hexColor, shownColors } from "@drive/frame"

/** One way in which cells with the same text changed. */
export interface Recolor {
  readonly part: string
  readonly from: string
  readonly to: string
  readonly cells: number
}

/** The other attributes show in the colours. */
const faces = ["bold", "italic", "underline", "blink", "strikethrough"] as const

const partsOf = (cell: Cell): Readonly<Record<string, string>> => ({
  Background: hexColor(shownColors(cell).bg),
  Text: cell.text === " " ? "" : hexColor(shownColors(cell).fg),
  Style: faces.filter((face) => cell.attributes & Attribute[face]).join(" ") || "plain",
})

/** What became of each colour and style in the cells that a diff found recoloured, the commonest first. */
export function listRecolors(before: Frame, after: Frame, { cells }: FrameDiff): Array<Recolor> {
  const [old, now] = [frameCells(before), frameCells(after)]
  const found = new Map<string, Recolor>()
  for (const { x, y, width } of cells.filter(({ kind }) => kind === "color")) {
    const inRun = (row: ReadonlyArray<Cell> = []): Array<Cell> =>
      row.filter((cell) => cell.x >= x && cell.x < x + width)
    const next = inRun(now[y]).map(partsOf)
    for (const [index, cell] of inRun(old[y]).entries())
      for (const [part, from] of Object.entries(partsOf(cell))) {
        const to = next[index]?.[part] ?? from
        const key = `${part} ${from} ${to}`
        if (from !== to) found.set(key, { part, from, to, cells: (found.get(key)?.cells ?? 0) + cell.width })
      }
  }
  return [...found.values()].toSorted((a, b) => b.cells - a.cells)
}
