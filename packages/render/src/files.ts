import { statSync } from "node:fs"
import { extname } from "node:path"
import { type Frame, frameText, maxFrameFileLength, parseFrameFile, parseScreen, serializeFrame } from "@drive/frame"
import { messageOf, readText, tryFile, writeAtomic } from "@drive/process"
import { colorScheme, Player } from "@drive/terminal"
import * as Effect from "effect/Effect"
import { writeAsciicast } from "./asciicast.ts"
import { withCanvas } from "./canvas.ts"
import { viaDraft } from "./draft.ts"
import { RenderError, toRenderError, within } from "./errors.ts"
import type { ExportOptions, Pane, RenderFileOptions, StillOptions } from "./options.ts"
import { markTime, planExport, survey } from "./plan.ts"
import { renderPng } from "./png.ts"
import type { PlannedPane } from "./stage.ts"
import { runSteps } from "./steps.ts"
import { renderSvg } from "./svg.ts"
import { writeGif, writeMp4 } from "./video.ts"
import { windowOptions } from "./window.ts"

type WriteMovie = (
  panes: readonly [PlannedPane, ...Array<PlannedPane>],
  path: string,
  options: ExportOptions,
) => Effect.Effect<void, RenderError>
type RenderStill = (frame: Frame, options: StillOptions) => Effect.Effect<string | Uint8Array, RenderError>

const videos: Record<string, WriteMovie> = { ".mp4": writeMp4, ".gif": writeGif }
const movies: Record<string, WriteMovie> = {
  ...videos,
  ".cast": ([{ plan }], ...rest) => writeAsciicast(plan, ...rest),
}

const stills: Record<string, RenderStill> = {
  ".png": renderPng,
  ".svg": renderSvg,
  ".txt": (frame) => Effect.succeed(`${frameText(frame)}\n`),
  ".json": (frame) => Effect.succeed(serializeFrame(frame)),
}

const extensionOf = (path: string): string => extname(path).toLowerCase()

/** Whether a file is the snapshot of a test. */
const isScreen = (path: string): boolean => path.toLowerCase().endsWith(".screen.txt")

const wrongExtension = (output: string, what: string, formats: object): RenderError =>
  new RenderError({ message: `Cannot write ${output}: ${what} must end in one of ${Object.keys(formats).join(", ")}.` })

const checkOutput = (input: string, output: string): Effect.Effect<void, RenderError> =>
  tryFile("write", output, () => {
    const [source, target] = [input, output].map((path) => statSync(path, { throwIfNoEntry: false, bigint: true }))
    if (target?.isDirectory() === true) throw new Error("it is a folder.")
    if (target !== undefined && source?.ino === target.ino && source.dev === target.dev) {
      throw new Error("it is the input. Choose another name.")
    }
  }).pipe(Effect.mapError(toRenderError))

/** The frame in a `.json` file. Undefined for an asciicast v1, which has that extension too. */
const readFrame = Effect.fnUntraced(function* (path: string) {
  const unreadable = (cause: unknown): RenderError =>
    new RenderError({ message: `Could not read ${path}: ${messageOf(cause)}`, cause })
  const { size } = yield* tryFile("read", path, () => statSync(path))
  if (size > maxFrameFileLength) return yield* unreadable(`a frame file holds at most ${maxFrameFileLength >> 20} MB.`)
  const text = yield* readText(path)
  if (!isScreen(path) && /"stdout"\s*:\s*\[/.test(text)) return undefined
  return yield* Effect.try({ try: () => (isScreen(path) ? parseScreen : parseFrameFile)(text), catch: unreadable })
}, Effect.mapError(toRenderError))

function* frameAt(path: string, { at, atMs, colors }: RenderFileOptions): Generator<void, Frame> {
  const recording = yield* survey(path)
  const wantedMs = at === undefined ? (atMs ?? recording.durationMs) : markTime(recording, at)
  const untilMs = within("The time in milliseconds", wantedMs, 0, recording.durationMs)
  const player = new Player(path, colors === undefined ? undefined : colorScheme(colors))
  try {
    while (player.step(untilMs)) yield
    return player.frame()
  } finally {
    player.close()
  }
}

/** See `exportRecording` in the index, which loads this on first use. */
export const exportRecording = Effect.fnUntraced(function* (
  input: string,
  output: string,
  options: ExportOptions,
): Effect.fn.Return<void, RenderError> {
  const write = movies[extensionOf(output)]
  if (write === undefined) return yield* wrongExtension(output, "a video", movies)
  yield* checkOutput(input, output)
  const plan = yield* runSteps(() => planExport(input, options))
  yield* withCanvas(
    viaDraft(output, (draft) => write([{ plan, window: windowOptions(options.window) }], draft, options)),
  )
  options.onProgress?.(1)
})

/** See `exportSideBySide` in the index, which loads this on first use. */
export const exportSideBySide = Effect.fnUntraced(function* (
  panes: readonly [Pane, Pane],
  output: string,
  options: ExportOptions,
): Effect.fn.Return<void, RenderError> {
  const write = videos[extensionOf(output)]
  if (write === undefined) return yield* wrongExtension(output, "a video of two recordings", videos)
  const planPane = ({ timeline, title, clips = options.clips }: Pane): Effect.Effect<PlannedPane, RenderError> =>
    Effect.map(
      Effect.andThen(
        checkOutput(timeline, output),
        runSteps(() => planExport(timeline, { ...options, clips })),
      ),
      (plan) => ({ plan, window: { ...windowOptions(options.window), title } }),
    )
  const planned = yield* Effect.all([planPane(panes[0]), planPane(panes[1])])
  yield* withCanvas(viaDraft(output, (draft) => write(planned, draft, options)))
  options.onProgress?.(1)
})

/** See `renderFile` in the index, which loads this on first use. */
export const renderFile = Effect.fnUntraced(function* (
  input: string,
  output: string,
  options: RenderFileOptions,
): Effect.fn.Return<void, RenderError> {
  const stored = extensionOf(input) === ".json" || isScreen(input) ? yield* readFrame(input) : undefined
  const hasTime = (options.at ?? options.atMs) !== undefined
  const render = stills[extensionOf(output)]
  if (stored !== undefined && (hasTime || options.colors !== undefined)) {
    return yield* new RenderError({
      message: `${input} is a single frame, so it takes no ${hasTime ? "time" : "other colours"}.`,
    })
  }
  if (render === undefined) {
    if (stored !== undefined || hasTime) return yield* wrongExtension(output, "a still", stills)
    if (extensionOf(output) in movies) return yield* exportRecording(input, output, options)
    return yield* wrongExtension(output, "the name", { ...movies, ...stills })
  }
  yield* checkOutput(input, output)
  const frame = stored ?? (yield* runSteps(() => frameAt(input, options)))
  yield* writeAtomic(output, yield* render(frame, options)).pipe(Effect.mapError(toRenderError))
  options.onProgress?.(1)
})
