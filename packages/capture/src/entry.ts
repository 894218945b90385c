import { dirname, join } from "node:path"
import { type FileSystemError, messageOf, removeInside } from "@drive/process"
import { exportRecording, type RenderError } from "@drive/render"
import * as Effect from "effect/Effect"
import type { Flow } from "./flow.ts"
import type { FlowEntry, StateEntry } from "./manifest.ts"
import type { Shot, Take } from "./play.ts"
import { hashFrame, writePicture } from "./publish.ts"

type WriteError = FileSystemError | RenderError

const writeState = (
  draft: string,
  flow: Flow,
  { state: id, frame, normalized }: Shot,
): Effect.Effect<StateEntry, WriteError> => {
  const address = `${flow.id}/${id}`
  const { title = id, tags = [] } = flow.states[id] ?? {}
  return Effect.map(writePicture(draft, address, frame), (picture) => ({
    id,
    address,
    title,
    tags: [...new Set([...(flow.tags ?? []), ...tags])],
    ...picture,
    hash: hashFrame(frame),
    normalized,
  }))
}

const writeError = Effect.fnUntraced(function* (
  draft: string,
  flow: Flow,
  { error, state, screen }: NonNullable<Take["failure"]>,
): Effect.fn.Return<FlowEntry["error"], WriteError> {
  if (screen === undefined) return { message: messageOf(error), state }
  // The driver's messages quote the screen, which is kept here as a frame.
  const message = messageOf(error).replace(/ The screen:\n[^]*/, "")
  return { message, state, screen: yield* writePicture(draft, `${flow.id}/_failure`, screen) }
})

/** A flow runs too fast to follow, so its video stays this long on each state. */
const holdMs = 1200

const writeVideo = Effect.fnUntraced(function* (
  draft: string,
  flow: Flow,
  { timeline, shots }: Take,
): Effect.fn.Return<string | undefined, WriteError> {
  if (timeline === undefined) return undefined
  const video = `${flow.id}/_flow.mp4`
  const clips = shots.map(({ state, fromMs, toMs }) => ({
    fromMs,
    toMs,
    label: flow.states[state]?.title,
    holdMs,
  }))
  if (clips.length > 0) yield* exportRecording(timeline, join(draft, video), { clips, maxIdleMs: holdMs })
  const media = dirname(timeline)
  yield* removeInside(dirname(media), media)
  return clips.length > 0 ? video : undefined
})

/** Writes what a take has in one theme into a draft, and gives the flow's part of the manifest. */
export const writeFlow = Effect.fnUntraced(function* (
  draft: string,
  flow: Flow,
  take: Take,
  theme: string,
): Effect.fn.Return<FlowEntry, WriteError> {
  const shots = take.shots.filter((shot) => shot.theme === theme)
  return {
    id: flow.id,
    title: flow.title,
    tags: flow.tags ?? [],
    states: yield* Effect.forEach(shots, (shot) => writeState(draft, flow, shot)),
    video: yield* writeVideo(draft, flow, take),
    error: take.failure && (yield* writeError(draft, flow, take.failure)),
  }
})
