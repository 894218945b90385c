import {
  Attribute,
  cellSize,
  type Frame,
  type Line,
  sameLine,
  spanGraphemes,
  type Style,
  type Viewport,
} from "@drive/frame"
import { RenderError } from "./errors.ts"
import { customFont } from "./fonts.ts"
import type { PixelFormat } from "./pixel-format.ts"
import { type Tile, Tiles } from "./tiles.ts"

const maxScale = 4

/** The largest terminal at scale 1. */
const maxPixels = 80_000_000

/** The style of the cells that a frame does not reach. */
export const emptyStyle: Style = { fg: [255, 255, 255, 255], bg: [0, 0, 0, 255], attributes: 0 }

/** The cursor is a block: the cell under it, inverted. */
export const underCursor = ({ fg, bg, attributes }: Style): Style => ({
  fg,
  bg,
  attributes: attributes ^ Attribute.inverse,
})

/** The size of a picture in pixels. Throws for a scale or a size past the limits. */
export function pictureSize({ cols, rows }: Viewport, scale: number): { width: number; height: number } {
  if (!Number.isInteger(scale) || scale < 1 || scale > maxScale) {
    throw new RenderError({ message: `scale must be a whole number from 1 to ${maxScale}, but is ${scale}.` })
  }
  const [width, height] = [cols * cellSize.width * scale, rows * cellSize.height * scale]
  if (width * height <= maxPixels) return { width, height }
  throw new RenderError({ message: `${width}x${height} is over ${maxPixels / 1e6} megapixels. Use a lower scale.` })
}

/** A picture of a terminal, for stills and video alike. Painting copies only the cells that differ from the last time. */
export class Painter {
  readonly width: number
  readonly height: number
  readonly pixels: Uint8Array
  private readonly view: DataView
  private readonly tiles: Tiles
  private readonly shown: Array<Tile | undefined>
  private readonly painted: Array<{ readonly line: Line; readonly cursorX: number }> = []
  private changed = false

  constructor(
    readonly viewport: Viewport,
    private readonly format: PixelFormat,
    private readonly scale: number,
  ) {
    ;({ width: this.width, height: this.height } = pictureSize(viewport, scale))
    const planeRows = format.planes.reduce((sum, share) => sum + share * this.height, 0)
    this.pixels = new Uint8Array(this.width * format.bytesPerPixel * planeRows)
    this.view = new DataView(this.pixels.buffer)
    this.tiles = new Tiles(format, scale, customFont())
    this.shown = Array.from({ length: viewport.cols * viewport.rows })
  }

  /** Paints a frame at the top left. Returns whether any cell changed. */
  paint({ lines, cursor, cursorVisible }: Frame): boolean {
    this.changed = false
    for (let y = 0; y < this.viewport.rows; y++) {
      const line = lines[y] ?? { spans: [] }
      const cursorX = cursorVisible === true && cursor[1] === y ? cursor[0] : -1
      if (this.painted[y]?.cursorX === cursorX && sameLine(line, this.painted[y]?.line)) continue
      this.paintLine(line, y, cursorX)
      this.painted[y] = { line, cursorX }
    }
    return this.changed
  }

  private paintLine(line: Line, y: number, cursorX: number): void {
    const { cols } = this.viewport
    const rest = line.spans.reduce((room, span) => room - span.width, cols)
    const spans = rest > 0 ? [...line.spans, { ...emptyStyle, text: " ".repeat(rest), width: rest }] : line.spans
    let x = 0
    for (const span of spans) {
      const brush = this.tiles.brush(span)
      for (const { text, width } of spanGraphemes(span)) {
        const hasCursor = cursorX >= x && cursorX < x + width
        for (const tile of (hasCursor ? this.tiles.brush(underCursor(span)) : brush)(text, width)) {
          if (x < cols && this.shown[y * cols + x] !== tile) this.copy(tile, x, y)
          x++
        }
      }
    }
  }

  /** A row of a tile is too short for `set` to pay, and always has an even length. */
  private copy(tile: Tile, x: number, y: number): void {
    const { view, format, scale } = this
    const length = cellSize.width * scale * format.bytesPerPixel
    const stride = this.width * format.bytesPerPixel
    let from = 0
    let planeStart = 0
    for (const share of format.planes) {
      const rows = cellSize.height * scale * share
      for (let row = 0, to = planeStart + y * rows * stride + x * length; row < rows; row++, to += stride) {
        let at = 0
        for (; at + 4 <= length; at += 4) view.setInt32(to + at, tile.getInt32(from + at, true), true)
        if (at < length) view.setInt16(to + at, tile.getInt16(from + at, true), true)
        from += length
      }
      planeStart += this.height * share * stride
    }
    this.shown[y * this.viewport.cols + x] = tile
    this.changed = true
  }
}
