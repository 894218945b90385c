import {
  Attribute,
  cellSize,
  type CursorStyle,
  decorationLayers,
  decorationText,
  type Layer,
  type Point,
  type Rgba,
  shownColors,
  type Style,
  underCursor,
} from "@drive/frame"
import { outlineBits } from "./fonts.ts"
import { drawGlyph, type Glyph } from "./glyph.ts"
import type { PixelFormat } from "./pixel-format.ts"
import { withLayers } from "./shapes.ts"

/** The finished pixels of one column of one cell. */
export interface Tile {
  readonly rgb: Uint8Array
  /** In the picture's format. */
  readonly words: Uint16Array
}

/** Gives the tiles of a grapheme in one style, one for each column. */
export type Brush = (grapheme: string, columns: number) => ReadonlyArray<Tile>

/** Past this many pixels the caches start again, so that a fade through many colours cannot fill memory. */
const maxCachedPixels = 1 << 20

const packed = ([red, green, blue, alpha]: Rgba): number => (red << 24) | (green << 16) | (blue << 8) | alpha

/** One column of a glyph in RGB. */
function colorize({ coverage, colors }: Glyph, style: Style, column: number, width: number, rows: number): Uint8Array {
  const { fg, bg } = shownColors(style)
  const rgb = new Uint8Array(width * rows * 3)
  const stride = coverage.length / rows
  for (let pixel = 0; pixel < width * rows; pixel++) {
    const source = Math.floor(pixel / width) * stride + column * width + (pixel % width)
    const share = (coverage[source] ?? 0) / 255
    const own = colors?.[source * 4 + 3] ? colors : undefined
    for (let channel = 0; channel < 3; channel++) {
      const paper = bg[channel] ?? 0
      rgb[pixel * 3 + channel] = paper + ((own?.[source * 4 + channel] ?? fg[channel] ?? 0) - paper) * share + 0.5
    }
  }
  return rgb
}

function withShades(glyph: Glyph, shades: number | undefined): Glyph {
  if (shades === undefined) return glyph
  const step = 255 / (shades + 1)
  return { ...glyph, coverage: glyph.coverage.map((share) => Math.round(Math.round(share / step) * step)) }
}

/** Turns graphemes into tiles, and keeps them. */
export class Tiles {
  private readonly glyphs = new Map<string, Glyph>()
  private readonly brushes = new Map<string, Brush>()
  private cachedPixels = 0

  constructor(
    private readonly format: PixelFormat,
    private readonly scale: number,
    private readonly font: string,
  ) {}

  /** With `cursor`, for the cell under that. */
  brush(style: Style, cursor?: CursorStyle): Brush {
    if (this.cachedPixels > maxCachedPixels * this.scale) {
      this.brushes.clear()
      if (this.glyphs.size > 2048) this.glyphs.clear()
      this.cachedPixels = 0
    }
    const key = `${packed(style.fg)} ${packed(style.bg)} ${style.attributes} ${decorationText(style.decoration)}${cursor ? JSON.stringify(cursor) : ""}`
    let brush = this.brushes.get(key)
    if (brush === undefined) this.brushes.set(key, (brush = this.makeBrush(style, cursor)))
    return brush
  }

  /** A tile with layers over it. `origin` is where its corner lies among them. */
  covered({ rgb }: Pick<Tile, "rgb">, layers: ReadonlyArray<Layer>, origin: Point): Tile {
    const drawn = withLayers(rgb, layers, this.scale, origin)
    return { rgb: drawn, words: new Uint16Array(this.format.fromRgb(drawn, cellSize.width * this.scale).buffer) }
  }

  private makeBrush(style: Style, cursor: CursorStyle | undefined): Brush {
    const made = new Map<string, ReadonlyArray<Tile>>()
    return (grapheme, columns) => {
      let tiles = made.get(grapheme)
      if (tiles?.length !== columns) made.set(grapheme, (tiles = this.draw(grapheme, columns, style, cursor)))
      return tiles
    }
  }

  private glyph(grapheme: string, columns: number, outline: number): Glyph {
    const key = `${columns} ${outline} ${grapheme}`
    const glyph =
      this.glyphs.get(key) ??
      withShades(drawGlyph(grapheme, columns, outline, this.scale, this.font), this.format.edgeShades)
    this.glyphs.set(key, glyph)
    return glyph
  }

  private draw(grapheme: string, columns: number, own: Style, cursor: CursorStyle | undefined): Array<Tile> {
    const [width, height] = [cellSize.width * this.scale, cellSize.height * this.scale]
    const { style, layers } = cursor === undefined ? { style: own, layers: [] } : underCursor(own, columns, cursor)
    const glyph = this.glyph(
      style.attributes & Attribute.hidden ? " " : grapheme,
      columns,
      style.attributes & outlineBits,
    )
    const over = [...decorationLayers(style, columns), ...layers]
    this.cachedPixels += glyph.coverage.length
    return Array.from({ length: columns }, (_, column) =>
      this.covered({ rgb: colorize(glyph, style, column, width, height) }, over, [column * cellSize.width, 0]),
    )
  }
}
