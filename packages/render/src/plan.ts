import { frameText, type Viewport } from "@drive/frame"
import { type ColorScheme, colorScheme, Player, readRecording, schemes } from "@drive/terminal"
import { RenderError, within } from "./errors.ts"
import type { Annotation, Clip, ExportOptions } from "./options.ts"

/** A clip with nothing left open. */
export type PlannedClip = Record<"fromMs" | "toMs" | "speed" | "holdMs", number> & Pick<Clip, "label" | "to">

/** What reading a recording through tells of it. */
export interface RecordingFacts {
  readonly path: string
  /** The most columns and the most rows that it ever has. */
  readonly viewport: Viewport
  readonly durationMs: number
  readonly marks: ReadonlyArray<Annotation>
  readonly keys: ReadonlySet<string>
  /** When its program had started, if it says so. */
  readonly readyMs?: number
  /** The first that it names. */
  readonly colors?: ColorScheme
  /** Its own wish for the longest pause. */
  readonly idleLimitMs?: number
}

/** A recording, and the checked edit of it. */
export interface Plan extends RecordingFacts {
  readonly clips: ReadonlyArray<PlannedClip>
  /** Marks and annotations, in order of time. */
  readonly captions: ReadonlyArray<Annotation>
  /** In place of the recording's own. */
  readonly chosenColors: ColorScheme | undefined
  readonly maxIdleMs: number
  /** The length of all clips with their holds, before idle time is cut. */
  readonly lengthMs: number
}

/** Reads a whole recording, so that a bad line is found before anything is written. */
export function* survey(path: string): Generator<void, RecordingFacts> {
  const found: { -readonly [Key in keyof RecordingFacts]?: RecordingFacts[Key] } = {}
  const [viewport, marks, keys] = [{ cols: 0, rows: 0 }, new Array<Annotation>(), new Set<string>()]
  let durationMs = 0
  for (const event of readRecording(path)) {
    durationMs = event.atMs
    if (event.type === "mark") marks.push(event)
    if (event.type === "resize") {
      viewport.cols = Math.max(viewport.cols, event.cols)
      viewport.rows = Math.max(viewport.rows, event.rows)
    }
    if (event.type === "note") {
      if (event.key !== undefined) keys.add(event.key)
      if (event.ready === true) found.readyMs ??= event.atMs
      if (event.colors !== undefined) found.colors ??= event.colors
      if (event.maxIdleMs !== undefined) found.idleLimitMs = event.maxIdleMs
    }
    yield
  }
  return { ...found, path, viewport, durationMs, marks, keys }
}

/** The time of the first mark with a label, from `sinceMs` on. Throws if there is none. */
export function markTime({ marks }: RecordingFacts, label: string, sinceMs = 0): number {
  const later = marks.filter(({ atMs }) => atMs >= sinceMs)
  const mark = later.find((one) => one.label === label)
  if (mark !== undefined) return mark.atMs
  const others = [...new Set(later.map((one) => JSON.stringify(one.label)))].slice(0, 20).join(", ")
  const where = sinceMs > 0 ? `From ${sinceMs} ms on, the` : "The"
  throw new RenderError({
    message: `${where} recording has no mark ${JSON.stringify(label)}. It has ${others || "none"}.`,
  })
}

/** When a recording first shows any text or colour. */
function* firstDrawn(path: string): Generator<void, number> {
  const player = new Player(path, schemes.dark)
  try {
    for (let event = player.upcoming; event !== undefined; event = player.upcoming) {
      player.step(Infinity)
      const frame = player.frame()
      const colored = frame.lines.some(({ spans }) => spans.some(({ bg }) => bg[0] + bg[1] + bg[2] > 0))
      if (colored || frameText(frame).trim() !== "") return event.atMs
      yield
    }
    return 0
  } finally {
    player.close()
  }
}

function planClip(clip: Clip, name: string, recording: RecordingFacts, startMs: number): PlannedClip {
  const { durationMs } = recording
  for (const end of ["from", "to"] as const) {
    if (clip[end] !== undefined && clip[`${end}Ms`] !== undefined)
      throw new RenderError({ message: `${name} has both ${end} and ${end}Ms. Give one of them.` })
  }
  const usualMs = (clip.toMs ?? Infinity) < startMs ? 0 : startMs
  const wantedMs = clip.from === undefined ? (clip.fromMs ?? usualMs) : markTime(recording, clip.from)
  const fromMs = within(`${name}.fromMs`, wantedMs, 0, durationMs)
  const toMs = clip.to === undefined ? (clip.toMs ?? durationMs) : markTime(recording, clip.to, fromMs)
  return {
    fromMs,
    toMs: Math.min(within(`${name}.toMs`, toMs, fromMs), durationMs),
    speed: within(`${name}.speed`, clip.speed ?? 1, 0.01, 1000),
    holdMs: within(`${name}.holdMs`, clip.holdMs ?? 0, 0, 3_600_000),
    label: clip.label,
    to: clip.to,
  }
}

/** Checks an edit against a recording. */
export function* planExport(path: string, options: ExportOptions): Generator<void, Plan> {
  const recording = yield* survey(path)
  const startMs = recording.readyMs ?? (yield* firstDrawn(path))
  const annotations = (options.annotations ?? []).map(({ atMs, label }, index) => ({
    atMs: within(`annotations[${index}].atMs`, atMs, 0),
    label,
  }))
  const wanted = options.clips === undefined || options.clips.length === 0 ? [{}] : options.clips
  const clips = wanted.map((clip, index) => planClip(clip, `clips[${index}]`, recording, startMs))
  return {
    ...recording,
    clips,
    captions: [...recording.marks, ...annotations].toSorted((a, b) => a.atMs - b.atMs),
    chosenColors: options.colors === undefined ? undefined : colorScheme(options.colors),
    maxIdleMs: within("maxIdleMs", options.maxIdleMs ?? recording.idleLimitMs ?? Infinity, 1),
    lengthMs: clips.reduce((sum, clip) => sum + (clip.toMs - clip.fromMs) / clip.speed + clip.holdMs, 0),
  }
}

/** Whether a caption that begins at a time shows in a clip. The mark at which a clip ends belongs to what follows. */
export const beginsBy = (clip: PlannedClip, atMs: number): boolean =>
  clip.to === undefined || clip.fromMs === clip.toMs ? atMs <= clip.toMs : atMs < clip.toMs
