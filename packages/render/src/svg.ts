import { readFileSync } from "node:fs"
import {
  Attribute,
  type Cell,
  cellSize,
  decorationLayers,
  type DrawnCell,
  type Frame,
  hexColor,
  lineCells,
  rect,
  type Shape,
  shownColors,
  withCursor,
} from "@drive/frame"
import * as Effect from "effect/Effect"
import { withCanvas } from "./canvas.ts"
import { type RenderError, toRenderError } from "./errors.ts"
import { customFont, outlineBits } from "./fonts.ts"
import { geometryOf, isIcon, widenIcons } from "./glyph.ts"
import { pictureSize } from "./painter.ts"
import type { StillOptions } from "./options.ts"
import { place, type Placement, rasterise } from "./typeset.ts"
import { asStill } from "./window.ts"

const short = (value: number): number => Number(value.toFixed(2))

const escape = (text: string): string =>
  text
    .toWellFormed()
    .replace(/[\p{Cc}\ufffe\uffff]/gu, "")
    .replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`)

function shapeElement(shape: Shape, left: number, top: number, color: string, columns = 1): string {
  if (shape.kind === "rect") {
    const opacity = shape.opacity < 1 ? ` opacity="${shape.opacity}"` : ""
    const size = `width="${shape.width}" height="${shape.height}"`
    return `<rect x="${left + shape.x}" y="${top + shape.y}" ${size} fill="${color}"${opacity}/>`
  }
  const within = (value: number, size: number): number => Math.min(Math.max(value, 0), size)
  const points = shape.points.map(
    ([x, y]) => `${short(left + within(x, columns * cellSize.width))} ${short(top + within(y, cellSize.height))}`,
  )
  if (shape.kind === "polygon") return `<polygon points="${points.join(" ")}" fill="${color}"/>`
  return `<path d="M${points.join("L")}" stroke="${color}" stroke-width="${shape.width}"/>`
}

/** No format of colour font works in every browser, and that of the icons is large, so those go in as pixels. */
function picture(placement: Placement, columns: number, left: number, top: number, color: string): string {
  const box = `x="${left}" y="${top}" width="${columns * cellSize.width}" height="${cellSize.height}"`
  return `<image ${box} href="${rasterise(placement, columns, 4, color).toDataURL()}"/>`
}

/** Sets graphemes where the painter would, and collects the fonts that they need. */
class Lettering {
  private readonly placements = new Map<string, Placement>()
  private readonly fonts: Array<string> = []

  element({ text, width, attributes }: Cell, left: number, top: number, color: string): string {
    const key = `${width} ${attributes & outlineBits} ${text}`
    const placement = this.placements.get(key) ?? place(text, width, attributes & outlineBits, customFont())
    this.placements.set(key, placement)
    const { face, size, x, y, embolden, slant } = placement
    if (face.color || isIcon(text)) return picture(placement, width, left, top, color)
    for (const path of face.paths) if (!this.fonts.includes(path)) this.fonts.push(path)
    const families = face.paths.map((path) => `f${this.fonts.indexOf(path)}`).join()
    const font = `font-family="${families},monospace" font-size="${short(size)}"`
    const bold = embolden > 0 ? ` stroke="${color}" stroke-width="${embolden}"` : ""
    const italic = slant > 0 ? ` font-style="italic"` : ""
    const position = `x="${short(left + x)}" y="${short(top + y)}"`
    return `<text ${position} ${font} fill="${color}"${bold}${italic}>${escape(placement.text)}</text>`
  }

  styleSheet(): string {
    const rules = this.fonts.map((path, index) => {
      const source = `url(data:font/woff2;base64,${readFileSync(path, "base64")})`
      return `@font-face{font-family:f${index};src:${source}}`
    })
    return `<style>rect{shape-rendering:crispEdges}path{fill:none;stroke-linecap:round}${rules.join("")}</style>`
  }
}

function backgrounds(cells: ReadonlyArray<Cell>, top: number): Array<string> {
  const runs: Array<{ readonly x: number; readonly color: string; width: number }> = []
  for (const cell of cells) {
    const color = hexColor(shownColors(cell).bg)
    const last = runs.at(-1)
    if (last?.color === color) last.width += cell.width
    else runs.push({ x: cell.x, color, width: cell.width })
  }
  return runs.map(({ x, color, width }) =>
    shapeElement(rect(0, 0, width * cellSize.width, cellSize.height), x * cellSize.width, top, color),
  )
}

function foreground(cell: DrawnCell, top: number, lettering: Lettering): Array<string> {
  const left = cell.x * cellSize.width
  const { fg } = shownColors(cell)
  const own = cell.attributes & Attribute.hidden ? [] : geometryOf(cell.text)
  const layers = [{ color: fg, shapes: own ?? [] }, ...decorationLayers(cell, cell.width), ...(cell.over ?? [])]
  return [
    ...(own === undefined ? [lettering.element(cell, left, top, hexColor(fg))] : []),
    ...layers.flatMap(({ color, shapes }) =>
      shapes.map((one) => shapeElement(one, left, top, hexColor(color), cell.width)),
    ),
  ]
}

function toSvg(frame: Frame, scale: number): string {
  const { width, height } = pictureSize(frame, scale)
  const lettering = new Lettering()
  const rows = frame.lines.map((line, y) => {
    const cells = lineCells(widenIcons(line)).map((cell) => withCursor(cell, y, frame))
    const top = y * cellSize.height
    return [...backgrounds(cells, top), ...cells.flatMap((cell) => foreground(cell, top, lettering))].join("")
  })
  const size = `width="${width}" height="${height}" viewBox="0 0 ${width / scale} ${height / scale}"`
  const head = [`<svg xmlns="http://www.w3.org/2000/svg" ${size}>`, lettering.styleSheet()]
  return [...head, `<rect width="100%" height="100%"/>`, ...rows, "</svg>\n"].join("\n")
}

/** A frame as an SVG that embeds the fonts it uses. */
export const renderSvg = (frame: Frame, { scale = 1, window }: StillOptions = {}): Effect.Effect<string, RenderError> =>
  withCanvas(Effect.try({ try: () => toSvg(asStill(frame, window), scale), catch: toRenderError }))
