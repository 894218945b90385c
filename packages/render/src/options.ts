import type { StillOptions } from "./png.ts"

/** A part of a recording. Times are milliseconds from the recording's start. */
export interface Clip {
  /** Default: the start. */
  readonly fromMs?: number | undefined
  /** Default: the end. */
  readonly toMs?: number | undefined
  /** 2 plays twice as fast. Default 1. */
  readonly speed?: number | undefined
  /** How long the clip's last screen stays. Default 0. */
  readonly holdMs?: number | undefined
  /** The caption throughout the clip, in place of marks and annotations. */
  readonly label?: string | undefined
}

/** A caption that shows from a time of the recording until the next one. An empty label clears it. */
export interface Annotation {
  readonly atMs: number
  readonly label: string
}

/** How a recording is edited and drawn. */
export interface ExportOptions extends StillOptions {
  /** The parts to show, in this order. Default: all of it. */
  readonly clips?: ReadonlyArray<Clip> | undefined
  /** Captions beside the recording's own marks. */
  readonly annotations?: ReadonlyArray<Annotation> | undefined
  /** A bar under the screen, with the caption and the timecode. Default: only when there is a caption. */
  readonly footer?: boolean | { readonly brand?: string | undefined } | undefined
  /** The longest that an unchanged screen stays. Default: no limit. */
  readonly maxIdleMs?: number | undefined
  /** The most frames a second. Default 30, and 25 for a GIF. */
  readonly fps?: number | undefined
  /** Called as work goes on, with a fraction that rises to 1. */
  readonly onProgress?: ((fraction: number) => void) | undefined
}

/** The options of `renderFile`. */
export interface RenderFileOptions extends ExportOptions {
  /** The moment of a recording that a still shows. Default: its end. */
  readonly atMs?: number | undefined
}
