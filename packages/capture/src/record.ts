import { dirname, join } from "node:path"
import { cursorLook } from "@drive/frame"
import { type FileSystemError, listFolder, messageOf, removeInside, summaryOf } from "@drive/process"
import { type Clip, exportRecording, type RenderError } from "@drive/render"
import * as Effect from "effect/Effect"
import { playPart } from "./commands/trials.ts"
import { digest } from "./digest.ts"
import { hashFrame, writePicture } from "./entry.ts"
import { type Flow, statesOf } from "./flow.ts"
import type { FlowEntry, Inputs, StateEntry } from "./manifest.ts"
import type { PlayOptions, PlayResult, StateScreen } from "./play.ts"
import type { Theme } from "./theme.ts"

type WriteError = FileSystemError | RenderError

/** A theme of OpenCode's is known by its name, a file by its content, and either by its terminal's colours too. */
export function themeDigest({ name, content, terminal }: Theme): string {
  const own = content === undefined ? name : digest(name, content)
  return terminal === undefined ? own : digest(own, terminal)
}

/** What goes into a play of a flow, given the digest of the OpenCode. Of the flow, that is its own data and code. */
export const inputsOf = (opencode: string, theme: Theme, { origin: _, ...flow }: Flow): Inputs => ({
  opencode,
  theme: themeDigest(theme),
  flow: digest(flow),
})

const writeState = (
  folder: string,
  flow: Flow,
  { state: id, title: given = id, frame, normalized, unexpected }: StateScreen,
): Effect.Effect<StateEntry, WriteError> => {
  const address = `${flow.id}/${id}`
  const { title = given, tags = [] } = flow.states[id] ?? {}
  return Effect.map(writePicture(folder, address, frame), (picture) => ({
    id,
    address,
    title,
    tags: [...new Set([...(flow.tags ?? []), ...tags])],
    ...picture,
    hash: hashFrame(frame),
    cursor: cursorLook(frame),
    normalized,
    unexpected,
  }))
}

const writeError = Effect.fnUntraced(function* (
  folder: string,
  flow: Flow,
  { error, screen, started }: NonNullable<PlayResult["failure"]>,
  state: string | undefined,
): Effect.fn.Return<FlowEntry["error"], WriteError> {
  // The whole message quotes the screen, which is kept as a frame, or the log, which says why a start failed.
  const message = started ? summaryOf(error) : messageOf(error)
  const stem = [`${flow.id}/_failure`, ...Object.values(flow.part ?? {})].join("-")
  return { message, state, screen: screen && (yield* writePicture(folder, stem, screen)) }
})

/** A flow runs too fast to follow, so its video stays this long on each state. */
export const holdMs = 1200

/** The clips of a flow's video: one for the way to each state. */
export const clipsOf = (flow: Flow, screens: PlayResult["screens"]): Array<Clip> =>
  screens.map(({ state, fromMs, toMs }) => ({ fromMs, toMs, label: flow.states[state]?.title, holdMs }))

/** Deletes a timeline, and its folder unless that has more, such as the trace of a failure. */
export const dropTimeline = Effect.fnUntraced(function* (timeline: string): Effect.fn.Return<void, FileSystemError> {
  const media = dirname(timeline)
  yield* removeInside(media, timeline)
  if ((yield* listFolder(media)).every((name) => name.startsWith("."))) yield* removeInside(dirname(media), media)
})

/** A video that cannot be made costs the flow nothing else, and its timeline is kept. */
const writeVideo = Effect.fnUntraced(function* (
  folder: string,
  flow: Flow,
  { timeline, screens }: PlayResult,
): Effect.fn.Return<Pick<FlowEntry, "video" | "videoError">, FileSystemError> {
  if (timeline === undefined) return {}
  const video = screens.length > 0 ? `${flow.id}/_flow.mp4` : undefined
  const clips = clipsOf(flow, screens)
  if (video !== undefined) {
    const exported = yield* Effect.result(exportRecording(timeline, join(folder, video), { clips, maxIdleMs: holdMs }))
    if (exported._tag === "Failure") return { videoError: `${exported.failure.message}\nIts timeline is ${timeline}` }
  }
  yield* dropTimeline(timeline)
  return { video }
})

/** How to play a flow into a folder. */
export interface RecordOptions extends Omit<PlayOptions, "onScreen"> {
  readonly folder: string
  readonly madeFrom: Inputs
  /** Hears of each state as soon as its files are written. */
  readonly onState?: (state: StateEntry) => void
}

/** Plays a flow once and writes its files. Gives its part of a manifest, and whether OpenCode started at all. */
export const recordFlow = Effect.fnUntraced(function* (
  flow: Flow,
  { folder, madeFrom, onState, ...options }: RecordOptions,
): Effect.fn.Return<{ readonly entry: FlowEntry; readonly started: boolean }, WriteError> {
  const states: Array<StateEntry> = []
  const onScreen = (screen: StateScreen): Effect.Effect<void, WriteError> =>
    Effect.map(writeState(folder, flow, screen), (state) => {
      states.push(state)
      onState?.(state)
    })
  const result = yield* playPart(flow, { ...options, onScreen })
  const { failure, tried, untried } = result
  const due = flow.part === undefined ? statesOf(flow, options.program.generation) : undefined
  const unreached = due?.slice(states.length).map(({ id }) => id)
  const entry: FlowEntry = {
    id: flow.id,
    title: flow.title,
    tags: flow.tags ?? [],
    scenarios: flow.origin?.file,
    madeFrom,
    states,
    commands: tried,
    untried,
    ...(yield* writeVideo(folder, flow, result)),
    ...(failure && { unreached, error: yield* writeError(folder, flow, failure, unreached?.[0]) }),
  }
  return { entry, started: failure?.started ?? true }
})
