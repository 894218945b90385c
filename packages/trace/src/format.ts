// What a trace holds. The page reads this too, so it imports nothing of Node or Effect.
import type { Frame, Line, Style, Viewport } from "@drive/frame"

/** The `format` of the data in a trace's page. */
export const traceFormat = "opencode-drive-trace-v1"

/** The rows of the time line, from the top. */
export const lanes = ["action", "model", "tool", "prompt", "network", "log"] as const

/** What kind of thing happened. */
export type Lane = (typeof lanes)[number]

/** A titled block of text. A `patch` has lines that start with `+` or `-`. */
export interface Detail {
  readonly label: string
  readonly text: string
  readonly patch?: boolean
}

/** A line of the user's code, among its neighbours. */
export interface Excerpt {
  readonly file: string
  readonly line: number
  readonly firstLine: number
  readonly lines: ReadonlyArray<string>
}

/** One thing that happened. Times are in milliseconds from the start of the run. */
export interface Entry {
  readonly lane: Lane
  readonly title: string
  readonly at: number
  /** Absent if it had not ended when the trace was made. */
  readonly end?: number | undefined
  /** Why it failed. */
  readonly error?: string | undefined
  readonly tui?: string | undefined
  /** The text that a wait was for. */
  readonly sought?: string | undefined
  /** Its place in `excerpts`. */
  readonly excerpt?: number | undefined
  readonly details: ReadonlyArray<Detail>
}

/** A screen from some moment on. Each of its rows is a place in the film's `lines`. */
export interface TimedScreen extends Pick<Viewport, "cols"> {
  readonly at: number
  /** Absent while it is hidden. */
  readonly cursor?: readonly [number, number] | undefined
  readonly cursorStyle?: Frame["cursorStyle"]
  readonly lines: ReadonlyArray<number>
}

/** All that one TUI showed, with each row and each style stored once. */
export interface Film {
  readonly tui: string
  readonly styles: ReadonlyArray<Style>
  readonly lines: ReadonlyArray<ReadonlyArray<readonly [text: string, style: number, width: number]>>
  readonly shots: ReadonlyArray<TimedScreen>
}

/** One run. */
export interface Trace {
  readonly format: typeof traceFormat
  /** The version of OpenCode. */
  readonly opencode: string
  /** In ISO 8601 and UTC. */
  readonly startedAt: string
  readonly lengthMs: number
  /** Why the run failed. */
  readonly error?: string | undefined
  /** The run was too long to keep whole, and has gaps before this time. */
  readonly wholeFrom?: number | undefined
  /** In the order in which they began. */
  readonly entries: ReadonlyArray<Entry>
  readonly excerpts: ReadonlyArray<Excerpt>
  readonly films: ReadonlyArray<Film>
}

/** The screen of a shot. */
export function frameOf({ styles, lines }: Film, shot: TimedScreen): Frame {
  const line = (id: number): Line => ({
    spans: (lines[id] ?? []).map(([text, style, width]) => ({ ...(styles[style] as Style), text, width })),
  })
  const { cols, cursor } = shot
  return {
    cols,
    rows: shot.lines.length,
    cursor: cursor ?? [0, 0],
    cursorVisible: !!cursor,
    cursorStyle: shot.cursorStyle,
    lines: shot.lines.map(line),
  }
}

/** A time or a length of time, as a trace shows it. */
export const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`

/** How long an entry took. Empty for one that is a single moment. */
export function lengthOf({ at, end }: Entry): string {
  if (end === undefined) return "unfinished"
  return end - at < 1 ? "" : end - at < 1000 ? `${Math.round(end - at)} ms` : seconds(end - at)
}
