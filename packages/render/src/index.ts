import * as Effect from "effect/Effect"
import type { RenderError } from "./errors.ts"
import type { ExportOptions, Pane, RenderFileOptions } from "./options.ts"

export type {
  Annotation,
  Clip,
  ExportOptions,
  FooterOptions,
  Pane,
  RenderFileOptions,
  StillOptions,
  WindowOptions,
} from "./options.ts"
export { canvasPackage } from "./canvas.ts"
export { renderPng, warmUp } from "./png.ts"
export { renderSvg } from "./svg.ts"
export { RenderError } from "./errors.ts"
export { requireFfmpeg } from "./ffmpeg.ts"

/** Replay needs the terminal emulator, which a still does without. */
const files = Effect.promise(() => import("./files.ts"))

/**
 * Exports a timeline or an asciicast as `.mp4`, `.gif` or `.cast`, going by the name of `output`. An existing
 * output is replaced only by a whole new one.
 */
export const exportRecording = (
  timeline: string,
  output: string,
  options: ExportOptions = {},
): Effect.Effect<void, RenderError> => Effect.flatMap(files, (it) => it.exportRecording(timeline, output, options))

/** Exports two recordings as one `.mp4` or `.gif`, each in a window, in step at the end of each clip. */
export const exportSideBySide = (
  panes: readonly [Pane, Pane],
  output: string,
  options: ExportOptions = {},
): Effect.Effect<void, RenderError> => Effect.flatMap(files, (it) => it.exportSideBySide(panes, output, options))

/**
 * Converts by extension: a `.json` frame file, or a moment of a recording, to `.png`, `.svg`, `.txt` or `.json`; or a
 * recording as `exportRecording` does.
 */
export const renderFile = (
  input: string,
  output: string,
  options: RenderFileOptions = {},
): Effect.Effect<void, RenderError> => Effect.flatMap(files, (it) => it.renderFile(input, output, options))
