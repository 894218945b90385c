import { createRequire } from "node:module"
import { defaultViewport, type Frame } from "@drive/frame"
import * as Effect from "effect/Effect"
import type Sharp from "sharp"
import { withCanvas } from "./canvas.ts"
import { type RenderError, toRenderError } from "./errors.ts"
import { customFont } from "./fonts.ts"
import type { StillOptions } from "./options.ts"
import { cursorsOf, Painter } from "./painter.ts"
import { rgb24 } from "./pixel-format.ts"
import { asStill } from "./window.ts"

/** The last painter, kept with its tiles and its buffer while no encoder reads from it. */
let spare: { readonly key: string; readonly painter: Painter } | undefined

async function encode(frame: Frame, scale: number): Promise<Uint8Array> {
  // Required rather than imported, which takes less time and memory.
  const sharp = createRequire(import.meta.url)("sharp") as typeof Sharp
  // No two pictures share an operation, so its cache would only hold memory.
  sharp.cache(false)
  const { cols, rows } = frame
  const key = `${cols} ${rows} ${scale} ${customFont()}`
  const painter = spare?.key === key ? spare.painter : new Painter({ cols, rows }, rgb24, scale)
  spare = undefined
  painter.paint({ lines: frame.lines, cursors: cursorsOf(frame) })
  const raw = { width: painter.width, height: painter.height, channels: 3 } as const
  const png = await sharp(painter.pixels, { raw }).png({ compressionLevel: 1 }).toBuffer()
  spare = { key, painter }
  return png
}

/** A frame as a PNG. The same frame gives the same bytes. */
export const renderPng = (
  frame: Frame,
  { scale = 1, window }: StillOptions = {},
): Effect.Effect<Uint8Array, RenderError> =>
  withCanvas(Effect.tryPromise({ try: () => encode(asStill(frame, window), scale), catch: toRenderError }))

/** Loads the encoder, once, so that the first `renderPng` is quick. That call reports any failure. */
export const warmUp: Effect.Effect<void> = Effect.runSync(
  Effect.cached(Effect.ignore(renderPng({ ...defaultViewport, cursor: [0, 0], lines: [] }))),
)
