import { existsSync } from "node:fs"
import { join } from "node:path"
import { type Frame, parseFrameFile, parseJsonFile } from "@drive/frame"
import { didYouMean } from "@drive/opencode"
import { type FileSystemError, listFolder, messageOf, readText } from "@drive/process"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { CaptureError } from "./errors.ts"
import { Manifest, manifestFormat } from "./manifest.ts"

/** A set on disk. The paths in its manifest start at `folder`. */
export interface CaptureSet extends Manifest {
  readonly folder: string
}

/** What can go wrong in reading a set. */
export type ReadError = CaptureError | FileSystemError

/** The manifest of the set in a folder. */
export const manifestPath = (folder: string): string => join(folder, "manifest.json")

/** Where a set waits while another takes its place. If that is cut short, it is still read there. */
export const asideSuffix = "~replaced"

/** Reads a file with a function that throws if its text is wrong. */
export const parseFile = <A>(path: string, decode: (text: string) => A): Effect.Effect<A, ReadError> =>
  Effect.flatMap(readText(path), (text) =>
    Effect.try({
      try: () => decode(text),
      catch: (cause) => new CaptureError({ message: `Could not read ${path}: ${messageOf(cause)}`, cause }),
    }),
  )

/** The set in a folder. */
export const readSet = (folder: string): Effect.Effect<CaptureSet, ReadError> =>
  parseFile(manifestPath(folder), (text) => {
    const data = parseJsonFile(text) as { readonly format?: unknown } | null
    if (data?.format !== manifestFormat)
      throw new Error(`its format is ${JSON.stringify(data?.format)}, and this version reads "${manifestFormat}".`)
    return { ...Schema.decodeUnknownSync(Manifest)(data), folder }
  })

/** The frame of a state, or of a failed flow's last screen. */
export const readFrame = (
  set: Pick<CaptureSet, "folder">,
  { frame }: { readonly frame: string },
): Effect.Effect<Frame, ReadError> => parseFile(join(set.folder, frame), parseFrameFile)

const natural = new Intl.Collator("en", { numeric: true })

/** Releases and programs have no commit, so they come first, by version. */
const oldestFirst = (a: Manifest, b: Manifest): number =>
  natural.compare(a.revision?.time ?? "", b.revision?.time ?? "") ||
  (a.revision === undefined ? natural.compare(a.version, b.version) : 0) ||
  natural.compare(a.capturedAt, b.capturedAt) ||
  natural.compare(a.id, b.id)

/** The sets in an output folder, oldest first; none if there is no such folder. */
export const readSets = Effect.fnUntraced(function* (out: string): Effect.fn.Return<Array<CaptureSet>, ReadError> {
  const names = yield* listFolder(out)
  const current = names.filter(
    (name) => !(name.endsWith(asideSuffix) && names.includes(name.slice(0, -asideSuffix.length))),
  )
  const folders = current.map((name) => join(out, name)).filter((folder) => existsSync(manifestPath(folder)))
  return (yield* Effect.forEach(folders, readSet)).toSorted(oldestFirst)
})

const namesOf = ({ id, source, label, revision }: Manifest): ReadonlyArray<string> =>
  revision === undefined ? [id, source, label] : [id, source, label, revision.name, revision.commit]

/** The set with this id, version, revision or commit, in `theme` if it has that; or else the set in that folder. */
export function findSet(
  sets: ReadonlyArray<CaptureSet>,
  name: string,
  theme?: string,
): Effect.Effect<CaptureSet, ReadError> {
  const named = sets.filter(
    (set) => namesOf(set).includes(name) || (name.length >= 7 && set.revision?.commit.startsWith(name)),
  )
  // A name such as HEAD moves, and to older commits too. It means the one that it was last captured at.
  const last = named.toSorted((a, b) => natural.compare(a.capturedAt, b.capturedAt)).at(-1)
  const found = named.findLast((set) => set.source === last?.source && set.theme === theme) ?? last
  if (found !== undefined) return Effect.succeed(found)
  if (existsSync(manifestPath(name))) return readSet(name)
  const hint = sets.length === 0 ? "Capture one first." : didYouMean(name, sets.flatMap(namesOf))
  return Effect.fail(new CaptureError({ message: `There is no set "${name}". ${hint}` }))
}
