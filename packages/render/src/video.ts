import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { draftPath } from "./draft.ts"
import type { RenderError } from "./errors.ts"
import { runFfmpeg } from "./ffmpeg.ts"
import { film } from "./film.ts"
import type { ExportOptions } from "./options.ts"
import { nv12, rgb24 } from "./pixel-format.ts"
import { type Plan, within } from "./plan.ts"
import { attempt } from "./steps.ts"

const maxHours = 24

const flags = (...parts: ReadonlyArray<string>): Array<string> => parts.flatMap((part) => part.split(" "))

const frameRate = (plan: Plan, fps: number, max: number): Effect.Effect<number, RenderError> =>
  attempt(() => {
    if (plan.lengthMs > maxHours * 3_600_000) {
      throw new Error(`A video lasts at most ${maxHours} hours. Choose parts of ${plan.path} with clips.`)
    }
    return Math.round(within("fps", fps, 1, max))
  })

/** Frames keep the times that they come with. */
const timing = (fps: number): string => `-fps_mode passthrough -enc_time_base 1/${fps}`

/** Writes H.264 High in yuv420p, with the index first. */
export const writeMp4 = Effect.fnUntraced(function* (
  plan: Plan,
  path: string,
  options: ExportOptions,
): Effect.fn.Return<void, RenderError> {
  const fps = yield* frameRate(plan, options.fps ?? 30, 60)
  const args = flags(
    timing(fps),
    // The fastest preset, but with a search wide enough to find text that scrolled, which saves time and size alike.
    "-c:v libx264 -preset ultrafast -qp 19 -g 150 -threads 3 -x264-params cabac=1:8x8dct=1:me=umh:merange=48",
    // These tags say sRGB. Without them a player guesses, and shifts the colours.
    "-vf setparams=range=tv:colorspace=smpte170m:color_primaries=bt709:color_trc=iec61966-2-1",
    "-color_range tv -colorspace smpte170m -color_primaries bt709 -color_trc iec61966-2-1",
    "-movflags +faststart -f mp4",
  )
  yield* runFfmpeg(() => film(plan, nv12, fps, options), [...args, path])
})

/** Writes a looping GIF. The palette takes a pass of its own, since ffmpeg would hold every frame for it. */
export const writeGif = Effect.fnUntraced(function* (
  plan: Plan,
  path: string,
  options: ExportOptions,
): Effect.fn.Return<void, RenderError, Scope.Scope> {
  const fps = yield* frameRate(plan, options.fps ?? 25, 50)
  const palette = yield* draftPath(path)
  const pass = (index: number, args: ReadonlyArray<string>): Effect.Effect<void, RenderError> => {
    const onProgress = (fraction: number): void => options.onProgress?.((index + fraction) / 2)
    return runFfmpeg(() => film(plan, rgb24, fps, { ...options, onProgress }), args)
  }
  yield* pass(0, [...flags("-vf palettegen -c:v png -f image2pipe"), palette])
  const args = flags(
    "-lavfi paletteuse=dither=none:diff_mode=rectangle",
    timing(fps),
    `-final_delay ${Math.round(100 / fps)} -f gif`,
  )
  yield* pass(1, ["-f", "png_pipe", "-i", palette, ...args, path])
})
