import { cellSize, glyphShapes, isEmoji, type Shape, type Stroke } from "@drive/frame"
import { atlasCoverage } from "./atlas.ts"
import { place, rasterise } from "./typeset.ts"

/** The picture of a grapheme, before it has colours. */
export interface Glyph {
  /** From 0 to 255 for each pixel. */
  readonly coverage: Uint8Array
  /** RGBA for each pixel, where the glyph has colours of its own. */
  readonly colors?: Uint8ClampedArray
}

/** Spaces, control characters and invisible marks. */
export const isBlank = (grapheme: string): boolean => /^[\s\p{Cc}\p{Default_Ignorable_Code_Point}]*$/u.test(grapheme)

function distance({ points }: Stroke, x: number, y: number): number {
  const toSegment = ([endX, endY]: readonly [number, number], index: number): number => {
    const [startX, startY] = points[index - 1] ?? [endX, endY]
    const [runX, runY] = [endX - startX, endY - startY]
    const along = ((x - startX) * runX + (y - startY) * runY) / (runX ** 2 + runY ** 2 || 1)
    const share = Math.min(Math.max(along, 0), 1)
    return Math.hypot(x - startX - share * runX, y - startY - share * runY)
  }
  return Math.min(...points.map(toSegment))
}

function shapeCoverage(shape: Shape, x: number, y: number, scale: number): number {
  if (shape.kind === "stroke") return Math.min((shape.width / 2 - distance(shape, x, y)) * scale + 0.5, 1)
  return x > shape.x && x < shape.x + shape.width && y > shape.y && y < shape.y + shape.height ? shape.opacity : 0
}

/** `coverage` with shapes drawn over it. */
export function withShapes(coverage: Uint8Array, shapes: ReadonlyArray<Shape>, scale: number): Uint8Array {
  if (shapes.length === 0) return coverage
  const width = coverage.length / (cellSize.height * scale)
  return coverage.map((level, pixel) => {
    const x = ((pixel % width) + 0.5) / scale
    const y = (Math.floor(pixel / width) + 0.5) / scale
    return shapes.reduce((most, shape) => Math.max(most, Math.round(255 * shapeCoverage(shape, x, y, scale))), level)
  })
}

/** Draws a grapheme from a font. `style` holds the bold and italic bits, and `custom` is the user's font. */
export function fontGlyph(grapheme: string, columns: number, style: number, scale: number, custom: string): Glyph {
  const placement = place(grapheme, columns, style, custom)
  const canvas = rasterise(placement, columns, scale)
  const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data
  const coverage = new Uint8Array(pixels.length / 4).map((_, pixel) => pixels[pixel * 4 + 3] ?? 0)
  return placement.face.color ? { coverage, colors: pixels } : { coverage }
}

/** Draws a grapheme in the cheapest way that is right: as geometry, from the atlas, or from a font. */
export function drawGlyph(grapheme: string, columns: number, style: number, scale: number, custom: string): Glyph {
  const shapes = isBlank(grapheme) ? [] : glyphShapes(grapheme)
  if (shapes !== undefined) {
    const blank = new Uint8Array(columns * cellSize.width * cellSize.height * scale ** 2)
    return { coverage: withShapes(blank, shapes, scale) }
  }
  const drawnAhead = columns === 1 && scale === 1 && custom === "" && !isEmoji(grapheme)
  const coverage = drawnAhead ? atlasCoverage(grapheme, style) : undefined
  return coverage === undefined ? fontGlyph(grapheme, columns, style, scale, custom) : { coverage }
}
