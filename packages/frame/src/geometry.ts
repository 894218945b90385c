import { boxShapes } from "./box-drawing.ts"
import { Attribute } from "./frame.ts"
import { cellSize, rect, type Shape } from "./shape.ts"

const { width, height } = cellSize

/** A rectangle whose edges are given in eighths of the cell. */
function eighths(left: number, top: number, right: number, bottom: number): Shape {
  const x = (eighth: number): number => Math.round((eighth * width) / 8)
  const y = (eighth: number): number => Math.round((eighth * height) / 8)
  return rect(x(left), y(top), x(right), y(bottom))
}

/** The filled quarters of U+2596 to U+259F: 1 upper left, 2 upper right, 4 lower left, 8 lower right. */
const quadrants = [4, 8, 1, 13, 9, 7, 11, 2, 6, 14]

function blockShapes(code: number): Array<Shape> {
  if (code === 0x2580) return [eighths(0, 0, 8, 4)]
  if (code <= 0x2588) return [eighths(0, 0x2588 - code, 8, 8)]
  if (code <= 0x258f) return [eighths(0, 0, 0x2590 - code, 8)]
  if (code === 0x2590) return [eighths(4, 0, 8, 8)]
  if (code <= 0x2593) return [rect(0, 0, width, height, (code - 0x2590) / 4)]
  if (code === 0x2594) return [eighths(0, 0, 8, 1)]
  if (code === 0x2595) return [eighths(7, 0, 8, 8)]
  const quarters = [eighths(0, 0, 4, 4), eighths(4, 0, 8, 4), eighths(0, 4, 4, 8), eighths(4, 4, 8, 8)]
  return quarters.filter((_, bit) => (quadrants[code - 0x2596] ?? 0) & (1 << bit))
}

/** The place of each bit of a braille pattern, counted across and then down. */
const dotPlaces = [0, 2, 4, 1, 3, 5, 6, 7]

const brailleShapes = (code: number): Array<Shape> =>
  dotPlaces
    .filter((_, bit) => code & (1 << bit))
    .map((place) => {
      const point = [2.5 + (place % 2) * 5, 2.5 + (place >> 1) * 5] as const
      return { kind: "stroke", width: 2.8, points: [point, point] }
    })

/** The shapes of a box-drawing, block or braille character, which no font draws without seams; otherwise undefined. */
export function glyphShapes(grapheme: string): ReadonlyArray<Shape> | undefined {
  const code = grapheme.length === 1 ? grapheme.charCodeAt(0) : 0
  if (code >= 0x2500 && code <= 0x257f) return boxShapes(code)
  if (code >= 0x2580 && code <= 0x259f) return blockShapes(code)
  if (code >= 0x2800 && code <= 0x28ff) return brailleShapes(code)
  return undefined
}

/** The underline and the strikethrough of a run of `columns` cells. */
export const decorationShapes = (attributes: number, columns: number): ReadonlyArray<Shape> => [
  ...(attributes & Attribute.underline ? [rect(0, 17, columns * width, 18)] : []),
  ...(attributes & Attribute.strikethrough ? [rect(0, 10, columns * width, 11)] : []),
]
