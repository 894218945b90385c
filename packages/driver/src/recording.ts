import type { Viewport } from "@drive/frame"
import { type FileSystemError, tryFile } from "@drive/process"
import { exportRecording, RenderError, requireFfmpeg } from "@drive/render"
import { TimelineWriter } from "@drive/terminal"
import * as Effect from "effect/Effect"
import { LifecycleError } from "./errors.ts"
import { freePath } from "./media.ts"

/** A TUI's recording. */
export interface Recording {
  /** Where the MP4 will be. */
  readonly path: string
  /** The timeline that it is made from, which is written as the TUI draws, and kept. */
  readonly timeline: string
  /** Shows a caption from now on, and gives its time in milliseconds. An empty label clears it. */
  readonly mark: (label: string) => Effect.Effect<number, LifecycleError>
  /** Ends the recording, exports it, and gives `path`. Settlement does this if the program has not. */
  readonly finish: () => Effect.Effect<string, FileSystemError | RenderError>
}

/** A recording, with the writer that its terminal feeds. */
export interface Recorder {
  readonly writer: TimelineWriter
  readonly recording: Recording
}

/** Where a timeline's video goes. */
export const videoOf = (timeline: string): string => timeline.replace(/jsonl$/, "mp4")

/** Exports a timeline beside itself, and gives the video's path. */
export const exportTimeline = (timeline: string): Effect.Effect<string, RenderError> =>
  Effect.mapBoth(exportRecording(timeline, videoOf(timeline)), {
    onSuccess: () => videoOf(timeline),
    onFailure: (cause) => {
      const retry = `The timeline is kept. Try again with: opencode-drive render ${timeline} -o ${videoOf(timeline)}`
      return new RenderError({ message: `${cause.message}\n${retry}`, cause })
    },
  })

/** The videos that were made, and why the others were not. */
export interface Exports {
  readonly recordings: ReadonlyArray<string>
  readonly errors: ReadonlyArray<FileSystemError | RenderError>
}

/** Runs each export, whatever becomes of the others. */
export const exportAll = (
  exports: ReadonlyArray<Effect.Effect<string, FileSystemError | RenderError>>,
): Effect.Effect<Exports> =>
  Effect.map(Effect.forEach(exports, Effect.result), (results) => ({
    recordings: results.flatMap((result) => (result._tag === "Success" ? [result.success] : [])),
    errors: results.flatMap((result) => (result._tag === "Failure" ? [result.failure] : [])),
  }))

/** Opens a timeline in a run's media folder. Fails at once if there is no ffmpeg to export it with. */
export const startRecording = Effect.fnUntraced(function* (
  media: string,
  name: string,
  viewport: Viewport,
): Effect.fn.Return<Recorder, FileSystemError | RenderError> {
  yield* requireFfmpeg
  const timeline = yield* tryFile("write to", media, () => freePath(media, name, ".jsonl"))
  const path = videoOf(timeline)
  const writer = yield* TimelineWriter.open(timeline, viewport)
  let exported = false
  const once = Effect.suspend(() =>
    exported ? Effect.void : Effect.map(exportTimeline(timeline), () => (exported = true)),
  )
  const mark = (label: string): Effect.Effect<number, LifecycleError> =>
    Effect.suspend(() =>
      writer.closed
        ? new LifecycleError({ message: "The recording has ended, so it takes no more marks." })
        : Effect.succeed(writer.mark(label)),
    )
  return {
    writer,
    recording: { path, timeline, mark, finish: () => Effect.as(Effect.andThen(writer.close, once), path) },
  }
})
