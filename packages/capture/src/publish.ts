import { createHash } from "node:crypto"
import { cpSync, existsSync, renameSync } from "node:fs"
import { join } from "node:path"
import { type Frame, frameLook, serializeFrame } from "@drive/frame"
import {
  type FileSystemError,
  listenPrivately,
  listFolder,
  lock,
  removeInside,
  tryFile,
  tryLock,
  uniqueId,
  writeAtomic,
} from "@drive/process"
import { renderPng, type RenderError } from "@drive/render"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { CaptureError } from "./errors.ts"
import type { FlowEntry, Manifest, StateEntry } from "./manifest.ts"
import { asideSuffix, type CaptureSet, manifestPath, type ReadError, readSet, readSets } from "./sets.ts"

const draftsIn = (out: string): string => join(out, ".drafts")

/** Deletes the drafts of captures that were killed. A living one holds the lock beside its draft. */
const clearDeadDrafts = Effect.fnUntraced(function* (
  drafts: string,
  socket: string,
): Effect.fn.Return<void, FileSystemError, Scope.Scope> {
  for (const name of (yield* listFolder(drafts)).filter((each) => /^[0-9a-f]+$/.test(each)))
    if ((yield* tryLock(join(drafts, `${name}.lock`), socket)) === undefined)
      yield* removeInside(drafts, join(drafts, name))
}, Effect.scoped)

/** A place to build a set in, out of readers' sight. Whatever is not published by the end of the scope is deleted. */
export const openDraft = Effect.fnUntraced(function* (
  out: string,
): Effect.fn.Return<string, FileSystemError, Scope.Scope> {
  const drafts = draftsIn(out)
  const draft = join(drafts, uniqueId())
  const socket = yield* listenPrivately((waiter) => waiter.resume())
  yield* clearDeadDrafts(drafts, socket)
  yield* tryLock(`${draft}.lock`, socket)
  yield* Effect.addFinalizer(() => Effect.ignore(removeInside(drafts, draft)))
  return draft
})

/** Writes a frame and its picture as `stem.frame.json` and `stem.png`, and gives what a manifest says of them. */
export const writePicture = Effect.fnUntraced(function* (
  folder: string,
  stem: string,
  frame: Frame,
): Effect.fn.Return<Pick<StateEntry, "frame" | "png" | "cols" | "rows">, FileSystemError | RenderError> {
  const files = { frame: `${stem}.frame.json`, png: `${stem}.png` }
  yield* writeAtomic(join(folder, files.frame), serializeFrame(frame))
  yield* writeAtomic(join(folder, files.png), yield* renderPng(frame))
  return { ...files, cols: frame.cols, rows: frame.rows }
})

/** The `hash` of a state. */
export const hashFrame = (frame: Frame): string =>
  createHash("sha256").update(frameLook(frame)).digest("hex").slice(0, 32)

const copyFlows = (
  from: CaptureSet,
  flows: ReadonlyArray<FlowEntry>,
  draft: string,
): Effect.Effect<void, FileSystemError> =>
  tryFile("copy", from.folder, () => {
    for (const { id } of flows)
      if (existsSync(join(from.folder, id))) cpSync(join(from.folder, id), join(draft, id), { recursive: true })
  })

/** Makes a draft the set of its id, in one step. Flows of the catalog that it left out are kept from the set before. */
export const publish = Effect.fnUntraced(
  function* (out: string, draft: string, manifest: Manifest): Effect.fn.Return<CaptureSet, ReadError, Scope.Scope> {
    const folder = join(out, manifest.id)
    const aside = `${folder}${asideSuffix}`
    yield* lock(join(draftsIn(out), "publish.lock"))
    const missing = manifest.catalog.filter((id) => !manifest.flows.some((flow) => flow.id === id))
    const source = [folder, aside].find((each) => existsSync(manifestPath(each)))
    const earlier = source !== undefined && missing.length > 0 ? yield* readSet(source) : undefined
    const kept = earlier?.flows.filter(({ id }) => missing.includes(id)) ?? []
    if (earlier !== undefined) yield* copyFlows(earlier, kept, draft)
    const place = ({ id }: FlowEntry): number => manifest.catalog.indexOf(id)
    const whole = { ...manifest, flows: [...manifest.flows, ...kept].toSorted((a, b) => place(a) - place(b)) }
    yield* writeAtomic(manifestPath(draft), `${JSON.stringify(whole, undefined, 2)}\n`)
    if (source === folder) yield* removeInside(out, aside)
    yield* tryFile("publish", folder, () => {
      if (source === folder) renameSync(folder, aside)
      renameSync(draft, folder)
    })
    yield* removeInside(out, aside)
    return { ...whole, folder }
  },
  Effect.scoped,
  Effect.uninterruptible,
)

/** Joins the sets in some output folders, such as those of shards, into the sets of `out`. */
export const mergeSets = Effect.fnUntraced(function* (
  inputs: ReadonlyArray<string>,
  out: string,
): Effect.fn.Return<ReadonlyArray<CaptureSet>, ReadError> {
  const parts: Array<CaptureSet> = []
  for (const input of inputs) {
    const sets = existsSync(manifestPath(input)) ? [yield* readSet(input)] : yield* readSets(input)
    if (sets.length === 0)
      return yield* new CaptureError({
        message: `There are no sets in ${input}. Give the --out folder of each capture.`,
      })
    parts.push(...sets)
  }
  const merged = new Map<string, CaptureSet>()
  for (const part of parts) {
    const { folder: _, ...manifest } = part
    const copy = Effect.tap(openDraft(out), (draft) => copyFlows(part, part.flows, draft))
    merged.set(part.id, yield* Effect.scoped(Effect.flatMap(copy, (draft) => publish(out, draft, manifest))))
  }
  return [...merged.values()]
})
