/** The size of a cell in pixels at scale 1. Shapes are in these units. */
export const cellSize = { width: 10, height: 20 } as const

/** A filled rectangle on whole pixels. */
export interface Rect {
  readonly kind: "rect"
  readonly x: number
  readonly y: number
  readonly width: number
  readonly height: number
  readonly opacity: number
}

/** A line through points, with round ends and joins. Two equal points make a dot. */
export interface Stroke {
  readonly kind: "stroke"
  readonly points: ReadonlyArray<readonly [number, number]>
  readonly width: number
}

/** A part of a glyph, drawn in the foreground colour and clipped to its cell. */
export type Shape = Rect | Stroke

/** The rectangle between two corners. */
export const rect = (left: number, top: number, right: number, bottom: number, opacity = 1): Rect => ({
  kind: "rect",
  x: left,
  y: top,
  width: right - left,
  height: bottom - top,
  opacity,
})
