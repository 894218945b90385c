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

interface PaintedRow {
  readonly line: Line
  readonly cursorX: number
}

/** A picture of a terminal, for stills and video alike. Painting copies only the cells that differ from the last time. */
export class Painter {
  readonly width: number
  readonly height: number
  readonly pixels: Uint8Array
  private readonly words: Uint16Array
  private readonly tiles: Tiles
  private readonly shown: Array<Tile | undefined>
  private readonly painted: Array<PaintedRow> = []
  private changed = false

  constructor(
    readonly viewport: Viewport,
    private readonly format: PixelFormat,
    private readonly scale: number,
  ) {
    ;({ width: this.width, height: this.height } = pictureSize(viewport, scale))
    const planeRows = format.planes.reduce((sum, share) => sum + share * this.height, 0)
    this.pixels = new Uint8Array(this.width * format.bytesPerPixel * planeRows)
    this.words = new Uint16Array(this.pixels.buffer)
    this.tiles = new Tiles(format, scale, customFont())
    this.shown = Array.from({ length: viewport.cols * viewport.rows })
  }

  /** Paints a frame at the top left. Returns whether any cell changed. */
  paint({ lines, cursor, cursorVisible }: Frame): boolean {
    this.changed = false
    for (let y = 0; y < this.viewport.rows; y++) {
      const line = lines[y] ?? { spans: [] }
      const cursorX = cursorVisible === true && cursor[1] === y ? cursor[0] : -1
      const holds = (row: PaintedRow | undefined): boolean => row?.cursorX === cursorX && sameLine(line, row.line)
      if (holds(this.painted[y])) continue
      const source = this.painted.findIndex(holds)
      if (source < 0) this.paintLine(line, y, cursorX)
      else this.copyRow(source, y)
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
          if (x < cols && this.shown[y * cols + x] !== tile) this.copyTile(tile, x, y)
          x++
        }
      }
    }
  }

  /** Text that scrolls is already in the picture, and moves as one block. */
  private copyRow(from: number, to: number): void {
    const { cols, rows } = this.viewport
    let planeStart = 0
    for (const share of this.format.planes) {
      const length = this.width * this.format.bytesPerPixel * cellSize.height * this.scale * share
      this.pixels.copyWithin(planeStart + to * length, planeStart + from * length, planeStart + (from + 1) * length)
      planeStart += rows * length
    }
    this.shown.copyWithin(to * cols, from * cols, (from + 1) * cols)
    this.changed = true
  }

  private copyTile(tile: Tile, x: number, y: number): void {
    const { cols, rows } = this.viewport
    const length = (cellSize.width * this.scale * this.format.bytesPerPixel) / 2
    const stride = length * cols
    let from = 0
    let planeStart = 0
    for (const share of this.format.planes) {
      const height = (cellSize.height * this.scale * share) | 0
      copyBlock(tile, from, this.words, planeStart + y * height * stride + x * length, length | 0, height, stride | 0)
      from += length * height
      planeStart += rows * height * stride
    }
    this.shown[y * cols + x] = tile
    this.changed = true
  }
}

/** A row of a tile is too short for `set` to pay. Cells are ten pixels wide, so it is a multiple of five words. */
function copyBlock(
  tile: Tile,
  from: number,
  words: Uint16Array,
  to: number,
  length: number,
  height: number,
  stride: number,
): void {
  for (let row = 0; row < height; row++, to += stride - length) {
    for (const end = from + length; from < end; from += 5, to += 5) {
      words[to] = tile[from] ?? 0
      words[to + 1] = tile[from + 1] ?? 0
      words[to + 2] = tile[from + 2] ?? 0
      words[to + 3] = tile[from + 3] ?? 0
      words[to + 4] = tile[from + 4] ?? 0
    }
  }
}
