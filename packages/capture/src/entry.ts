import { createHash } from "node:crypto"
import { mkdirSync } from "node:fs"
import { dirname, join } from "node:path"
import { type Frame, frameLook, serializeFrame } from "@drive/frame"
import { copyOver, type FileSystemError, removeInside, tryFile, writeAtomic } from "@drive/process"
import { type RenderError, renderPng } from "@drive/render"
import * as Effect from "effect/Effect"
import type { FlowEntry } from "./manifest.ts"
import type { Picture } from "./site-format.ts"

/** A flow's part of a manifest, and the folder that its paths start at. */
export interface StoredFlow {
  readonly entry: FlowEntry
  readonly folder: string
}

/** The paths of a picture's files. */
export const pictureFiles = (stem: string): Pick<Picture, "frame" | "png"> => ({
  frame: `${stem}.frame.json`,
  png: `${stem}.png`,
})

/** Writes a frame and its PNG. */
export const writePicture = Effect.fnUntraced(function* (
  folder: string,
  stem: string,
  frame: Frame,
): Effect.fn.Return<Picture, FileSystemError | RenderError> {
  const files = pictureFiles(stem)
  yield* writeAtomic(join(folder, files.frame), serializeFrame(frame))
  yield* writeAtomic(join(folder, files.png), yield* renderPng(frame))
  return { ...files, cols: frame.cols, rows: frame.rows }
})

/** The `hash` of a state. */
export const hashFrame = (frame: Frame): string =>
  createHash("sha256").update(frameLook(frame)).digest("hex").slice(0, 32)

/** The path of each file that belongs to a flow. */
export const filesOf = ({ states, error, video }: FlowEntry): ReadonlyArray<string> => [
  ...[...states, ...states.map(({ unstable }) => unstable), error?.screen].flatMap((picture) =>
    picture ? [picture.frame, picture.png] : [],
  ),
  ...(video === undefined ? [] : [video]),
]

/** Copies a file, and creates the folder that it goes to. */
export const copyFile = (from: string, to: string): Effect.Effect<void, FileSystemError> =>
  tryFile("copy", from, () => {
    mkdirSync(dirname(to), { recursive: true })
    copyOver(from, to)
  })

/** Copies the files of a flow into another folder. It fails if one is missing. */
export const copyFlow = ({ entry, folder }: StoredFlow, to: string): Effect.Effect<void, FileSystemError> =>
  Effect.forEach(filesOf(entry), (file) => copyFile(join(folder, file), join(to, file)), { discard: true })

/** Deletes those files of some entries that the entries which take their place do not name. */
export function dropUnnamed(
  folder: string,
  old: ReadonlyArray<FlowEntry>,
  now: ReadonlyArray<FlowEntry>,
): Effect.Effect<void, FileSystemError> {
  const named = new Set(now.flatMap(filesOf))
  const unnamed = old.flatMap(filesOf).filter((file) => !named.has(file))
  return Effect.forEach(unnamed, (file) => removeInside(folder, join(folder, file)), { discard: true })
}
