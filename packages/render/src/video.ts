import * as Effect from "effect/Effect"
import { type RenderError, within } from "./errors.ts"
import { runFfmpeg } from "./ffmpeg.ts"
import { film } from "./film.ts"
import type { ExportOptions } from "./options.ts"
import { PaletteMaker } from "./palette.ts"
import { nv12 } from "./pixel-format.ts"
import type { PlannedPane } from "./stage.ts"
import { attempt, runSteps } from "./steps.ts"

type Panes = ReadonlyArray<PlannedPane>

const maxHours = 24

const flags = (...parts: ReadonlyArray<string>): Array<string> => parts.flatMap((part) => part.split(" "))

const frameRate = (panes: Panes, fps: number, max: number): Effect.Effect<number, RenderError> =>
  attempt(() => {
    for (const { plan } of panes) {
      if (plan.lengthMs <= maxHours * 3_600_000) continue
      throw new Error(`A video lasts at most ${maxHours} hours. Choose parts of ${plan.path} with clips.`)
    }
    return Math.round(within("fps", fps, 1, max))
  })

/** Frames keep the times that they come with. */
const timing = (fps: number): string => `-fps_mode passthrough -enc_time_base 1/${fps}`

/** Writes H.264 High in yuv420p, with the index first. */
export const writeMp4 = Effect.fnUntraced(function* (
  panes: Panes,
  path: string,
  options: ExportOptions,
): Effect.fn.Return<void, RenderError> {
  const fps = yield* frameRate(panes, options.fps ?? 30, 60)
  const args = flags(
    timing(fps),
    // The fastest preset, but with a search wide enough to find text that scrolled, which saves time and size alike.
    "-c:v libx264 -preset ultrafast -qp 19 -g 150 -threads 2 -x264-params cabac=1:8x8dct=1:me=umh:merange=48",
    // These tags say sRGB. Without them a player guesses, and shifts the colours.
    "-vf setparams=range=tv:colorspace=smpte170m:color_primaries=bt709:color_trc=iec61966-2-1",
    "-color_range tv -colorspace smpte170m -color_primaries bt709 -color_trc iec61966-2-1",
    "-movflags +faststart -f mp4",
  )
  yield* runFfmpeg(() => film(panes, nv12, fps, options), [...args, path])
})

/** Writes a looping GIF. A first pass finds its colours, and the second paints in them. */
export const writeGif = Effect.fnUntraced(function* (
  panes: Panes,
  path: string,
  options: ExportOptions,
): Effect.fn.Return<void, RenderError> {
  const fps = yield* frameRate(panes, options.fps ?? 25, 50)
  const pass = (from: number, to: number): ExportOptions => ({
    ...options,
    onProgress: (fraction) => options.onProgress?.(from + (to - from) * fraction),
  })
  const colors = new PaletteMaker()
  yield* runSteps(() => film(panes, colors.counting, fps, pass(0, 0.2)))
  const args = flags(timing(fps), `-final_delay ${Math.round(100 / fps)} -f gif`)
  yield* runFfmpeg(() => film(panes, colors.finish(), fps, pass(0.2, 1)), [...args, path])
})
