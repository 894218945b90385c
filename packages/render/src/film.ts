import type { Frame } from "@drive/frame"
import { RenderError } from "./errors.ts"
import { footerLines, footerRows, timecode } from "./footer.ts"
import { ivfFrameHeader, ivfHeader } from "./ivf.ts"
import type { ExportOptions } from "./options.ts"
import { emptyStyle, Painter } from "./painter.ts"
import type { PixelFormat } from "./pixel-format.ts"
import type { Plan } from "./plan.ts"
import { type Shot, shots } from "./shots.ts"

/** Players seek badly in longer frames, and a GIF cannot hold one of eleven minutes. */
const maxFrameSeconds = 10

/** H.264 allows no longer side. */
const maxSide = 16_384

function withFooter({ frame, caption, sourceMs }: Shot, { viewport }: Plan, brand: string): Frame {
  const screen = Array.from({ length: viewport.rows }, (_, y) => frame.lines[y] ?? { spans: [] })
  const ground = screen.at(-1)?.spans[0]?.bg ?? emptyStyle.bg
  return { ...frame, lines: [...screen, ...footerLines(viewport.cols, ground, caption, brand, timecode(sourceMs))] }
}

/**
 * The edited recording as IVF, with a frame only where the picture changes. A chunk is valid until the next is asked
 * for, and undefined is a pause in the work.
 */
export function* film(
  plan: Plan,
  format: PixelFormat,
  fps: number,
  { scale = 1, footer: wanted, onProgress }: ExportOptions,
): Generator<Uint8Array | undefined, void> {
  const footer = wanted ?? [...plan.captions, ...plan.clips].some(({ label = "" }) => label !== "")
  const brand = typeof footer === "object" ? (footer.brand ?? "") : ""
  const rows = plan.viewport.rows + (footer === false ? 0 : footerRows)
  const painter = new Painter({ cols: plan.viewport.cols, rows }, format, scale)
  const { width, height, pixels } = painter
  if (Math.max(width, height) > maxSide) {
    throw new RenderError({ message: `A video has at most ${maxSide} pixels a side, not ${width}x${height}.` })
  }
  yield ivfHeader(format.tag, width, height, fps)
  let [tick, sentTick] = [-1, -1]
  let painted: { readonly frame: Frame; readonly words: string } | undefined
  for (const shot of shots(plan, fps)) {
    yield
    if (shot === undefined) continue
    tick++
    const words = footer === false ? "" : `${Math.floor(shot.sourceMs / 1000)} ${shot.caption}`
    const stale = shot.frame !== painted?.frame || words !== painted.words
    const changed = stale && painter.paint(footer === false ? shot.frame : withFooter(shot, plan, brand))
    painted = { frame: shot.frame, words }
    if (!changed && tick - sentTick < maxFrameSeconds * fps) continue
    yield* [ivfFrameHeader(pixels.length, (sentTick = tick)), pixels]
    onProgress?.(shot.progress)
  }
  // The last frame lasts one tick, so the picture is repeated where the video is to end.
  if (sentTick < tick) yield* [ivfFrameHeader(pixels.length, tick), pixels]
}
