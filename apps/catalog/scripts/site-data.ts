import { createHash } from "node:crypto"
import { constants, copyFileSync, existsSync, mkdirSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import type { FlowEntry } from "@drive/capture/manifest"
import { type CaptureSet, type ReadError, readFrame } from "@drive/capture/sets"
import { progressBar } from "@drive/cli/progress-bar"
import { type Frame, frameText, serializeFrame } from "@drive/frame"
import { type FileSystemError, tryFile, writeAtomic } from "@drive/process"
import { type RenderError, renderPng } from "@drive/render"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import sharp from "sharp"
import {
  indexPath,
  type Picture,
  type SetIndex,
  type SetName,
  setPath,
  sharpPath,
  siteFormat,
  type SiteSet,
  textsPath,
} from "../src/model/site.ts"
import { failureAddress } from "../src/model/steps.ts"

type WriteError = ReadError | RenderError

/** A site that is being written. Its screens are named after their content, so sets share those that are equal. */
interface Target {
  readonly folder: string
  /** The site that it will replace, whose pictures need not be painted again. */
  readonly earlier: string
  /** The text of each screen that it has, by the path of its frame. */
  readonly texts: Map<string, string>
}

/** Revisions from the newest down, and the themes of each by name, with OpenCode's own first. */
export function newestFirst(oldestFirst: ReadonlyArray<CaptureSet>): Array<CaptureSet> {
  const places = new Map(oldestFirst.map(({ source }, index) => [source, index]))
  const place = ({ source }: CaptureSet): number => places.get(source) ?? 0
  const theme = (set: CaptureSet): string => (set.theme === "opencode" ? "" : set.theme)
  return oldestFirst.toSorted((a, b) => place(b) - place(a) || theme(a).localeCompare(theme(b), "en"))
}

const copy = (from: string, to: string): Effect.Effect<void, FileSystemError> =>
  tryFile("copy", from, () => {
    mkdirSync(dirname(to), { recursive: true })
    copyFileSync(from, to, constants.COPYFILE_FICLONE)
  })

const stemOf = (...paths: ReadonlyArray<string>): Effect.Effect<string, FileSystemError> =>
  Effect.map(
    Effect.forEach(paths, (path) => tryFile("read", path, () => readFileSync(path))),
    (files) => `screens/${createHash("sha256").update(Buffer.concat(files)).digest("hex").slice(0, 24)}`,
  )

/** The painter packs for speed. Packed again, a picture is half the size. */
const paintSharp = (frame: Frame): Effect.Effect<Uint8Array, RenderError> =>
  Effect.flatMap(renderPng(frame, { scale: 2 }), (png) => Effect.promise(() => sharp(png).png().toBuffer()))

const writePicture = Effect.fnUntraced(function* <A extends Picture>(
  { folder, earlier, texts }: Target,
  set: CaptureSet,
  picture: A,
): Effect.fn.Return<A, WriteError> {
  const stem = yield* stemOf(join(set.folder, picture.frame), join(set.folder, picture.png))
  const written = { ...picture, frame: `${stem}.frame.json`, png: `${stem}.png` }
  if (texts.has(written.frame)) return written
  const frame = yield* readFrame(set, picture)
  const large = sharpPath(written)
  texts.set(written.frame, frameText(frame))
  yield* writeAtomic(join(folder, written.frame), serializeFrame(frame))
  yield* copy(join(set.folder, picture.png), join(folder, written.png))
  if (existsSync(join(earlier, large))) yield* copy(join(earlier, large), join(folder, large))
  else yield* writeAtomic(join(folder, large), yield* paintSharp(frame))
  return written
})

const writeFlow = Effect.fnUntraced(function* (
  target: Target,
  set: CaptureSet,
  flow: FlowEntry,
): Effect.fn.Return<FlowEntry, WriteError> {
  const states = yield* Effect.forEach(flow.states, (state) => writePicture(target, set, state), { concurrency: 2 })
  const screen = flow.error?.screen && (yield* writePicture(target, set, flow.error.screen))
  const source = flow.video && join(set.folder, flow.video)
  const video = source && `${yield* stemOf(source)}.mp4`
  if (source && video) yield* copy(source, join(target.folder, video))
  return { ...flow, states, video, error: flow.error && { ...flow.error, screen } }
})

const nameOnly = (set: SetName | undefined): SetName | undefined =>
  set && { id: set.id, label: set.label, theme: set.theme }

function neighbours(
  sets: ReadonlyArray<CaptureSet>,
  set: CaptureSet,
): Pick<SiteSet, "above" | "below" | "newer" | "older"> {
  const beside = (list: ReadonlyArray<CaptureSet>, step: number): SetName | undefined =>
    nameOnly(list[list.indexOf(set) + step])
  const alike = sets.filter(({ theme }) => theme === set.theme)
  return { above: beside(sets, -1), below: beside(sets, 1), newer: beside(alike, -1), older: beside(alike, 1) }
}

const screenTexts = ({ texts }: Target, flows: ReadonlyArray<FlowEntry>): object =>
  Object.fromEntries(
    flows.flatMap((flow) => [
      ...flow.states.map(({ address, frame }) => [address, texts.get(frame)]),
      [failureAddress(flow), texts.get(flow.error?.screen?.frame ?? "")],
    ]),
  )

const indexOf = (sets: ReadonlyArray<CaptureSet>): SetIndex => ({
  format: siteFormat,
  sets: sets.map(({ id, label, theme, revision, flows }) => ({
    id,
    label,
    theme,
    revision,
    states: flows.reduce((sum, { states }) => sum + states.length, 0),
    failures: flows.filter(({ error }) => error !== undefined).length,
  })),
})

/** Writes all that the page loads into `folder`: the index, and each set with its screens and their text. */
export const writeSets = Effect.fnUntraced(function* (
  sets: ReadonlyArray<CaptureSet>,
  folder: string,
  earlier: string,
): Effect.fn.Return<void, WriteError, Scope.Scope> {
  const target: Target = { folder, earlier, texts: new Map() }
  const writeJson = (path: string, data: object): Effect.Effect<void, FileSystemError> =>
    writeAtomic(join(folder, path), JSON.stringify(data))
  const progress = yield* progressBar("Painting screens")
  for (const [index, set] of sets.entries()) {
    const { folder: _, ...manifest } = set
    const flows = yield* Effect.forEach(set.flows, (flow) => writeFlow(target, set, flow))
    yield* writeJson(setPath(set.id), { ...manifest, flows, ...neighbours(sets, set) } satisfies SiteSet)
    yield* writeJson(textsPath(set.id), screenTexts(target, flows))
    progress((index + 1) / sets.length)
  }
  yield* writeJson(indexPath, indexOf(sets))
}, Effect.scoped)
