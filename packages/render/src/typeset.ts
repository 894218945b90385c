import { createRequire } from "node:module"
import { Attribute, cellSize, isEmoji } from "@drive/frame"
import type * as Canvas from "@napi-rs/canvas"
import { canvasFolder } from "./canvas.ts"
import { RenderError } from "./errors.ts"
import { type Face, facesFor } from "./fonts.ts"

/** How one grapheme is drawn in its cells, in pixels at scale 1. */
export interface Placement {
  readonly text: string
  readonly face: Face
  readonly size: number
  readonly x: number
  readonly y: number
  /** The width of an outline that stands in for a bold face, or 0. */
  readonly embolden: number
  /** The shear that stands in for an italic face, or 0. */
  readonly slant: number
}

const baseline = 15
const textSize = 16
const emojiSize = 16
/** Metrics are rounded to pixels, so they are taken at a size where that does not matter. */
const probeSize = 1000

let library: typeof Canvas | undefined
let probe: Canvas.SKRSContext2D | undefined
const families = new Map<string, string>()

function canvas(): typeof Canvas {
  if (library !== undefined) return library
  // Read once, as the library loads. Listing the machine's fonts is slow, and none is used.
  process.env.DISABLE_SYSTEM_FONTS_LOAD = "1"
  return (library = createRequire(import.meta.url)(canvasFolder()) as typeof Canvas)
}

function familyOf(path: string): string {
  const family = families.get(path) ?? `drive${families.size}`
  if (!families.has(path) && canvas().GlobalFonts.registerFromPath(path, family) === null) {
    const advice = "OPENCODE_DRIVE_FONT takes the path of a TTF, OTF, WOFF or WOFF2 file."
    throw new RenderError({ message: `Could not load the font ${path}. ${advice}` })
  }
  families.set(path, family)
  return family
}

/** The advance and the inked box of text, in ems from its origin, with y downward. */
function measure(face: Face, text: string): Record<"advance" | "left" | "right" | "top" | "bottom", number> {
  probe ??= canvas().createCanvas(1, 1).getContext("2d")
  probe.font = `${probeSize}px ${face.paths.map(familyOf).join()}`
  const metrics = probe.measureText(text)
  return {
    advance: metrics.width / probeSize,
    left: -metrics.actualBoundingBoxLeft / probeSize,
    right: metrics.actualBoundingBoxRight / probeSize,
    top: -metrics.actualBoundingBoxAscent / probeSize,
    bottom: metrics.actualBoundingBoxDescent / probeSize,
  }
}

/** An emoji font may have all the parts of a sequence and not the whole, which then comes out as several pictures. */
const joins = (face: Face, text: string): boolean => face.color && measure(face, text).advance < 1.5

function fit(face: Face, text: string, columns: number): Pick<Placement, "size" | "x" | "y"> {
  const room = columns * cellSize.width
  const { advance, left, right, top, bottom } = measure(face, text)
  if (face.color) {
    const size = Math.min(emojiSize, room / advance)
    return { size, x: (room - advance * size) / 2, y: cellSize.height / 2 + size * 0.34 }
  }
  const wide = columns > 1 ? textSize + 1 : textSize
  const size = Math.min(wide, room / (right - left), cellSize.height / (bottom - top))
  const centred = (room - advance * size) / 2
  // A shrunken symbol keeps its middle where it was, and no ink is left outside the cell.
  const y = baseline + ((top + bottom) / 2) * (wide - size) + (columns > 1 ? 1 : 0)
  return {
    size,
    x: Math.min(Math.max(centred, -left * size), room - right * size),
    y: Math.round(Math.min(Math.max(y, -top * size), cellSize.height - bottom * size)),
  }
}

/** Chooses the font, size and position of a grapheme. What no font has is shown as its first character, or as U+FFFD. */
export function place(grapheme: string, columns: number, style: number, custom: string): Placement {
  const whole = grapheme.toWellFormed().normalize()
  const emoji = isEmoji(whole)
  const [first = ""] = whole
  for (const wanted of [whole, emoji ? `${first}\ufe0f` : first, "\ufffd"]) {
    // The selector has done its work once the face is chosen, and no face has a glyph for it.
    const text = wanted.replace(/\ufe0e|\ufe0f/g, "")
    for (const face of facesFor(wanted, style, custom)) {
      if (emoji && text.length > first.length && !joins(face, text)) continue
      const faked = face.color ? 0 : style & ~face.style
      const embolden = faked & Attribute.bold ? 0.6 : 0
      const slant = faked & Attribute.italic && /\p{L}|\p{ASCII}/u.test(text) ? 0.16 : 0
      return { text, face, ...fit(face, text, columns), embolden, slant }
    }
  }
  throw new RenderError({ message: "The bundled fonts are damaged. Install opencode-drive again." })
}

/** Draws a placed grapheme on a clear canvas the size of its cells. */
export function rasterise(placement: Placement, columns: number, scale: number, color = "#fff"): Canvas.Canvas {
  const { text, face, size, x, y, embolden, slant } = placement
  const [width, height] = [columns * cellSize.width * scale, cellSize.height * scale]
  const context = canvas().createCanvas(width, height).getContext("2d")
  context.font = `${size * scale}px ${face.paths.map(familyOf).join()}`
  context.fillStyle = context.strokeStyle = color
  context.setTransform(1, 0, -slant, 1, (x - (slant * size) / 3) * scale, y * scale)
  context.fillText(text, 0, 0)
  context.lineWidth = embolden * scale
  if (embolden > 0) context.strokeText(text, 0, 0)
  return context.canvas
}
