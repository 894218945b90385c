import { readdirSync, readFileSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { type FileSystemError, removeInside, writeAtomic } from "@drive/process"
import * as Effect from "effect/Effect"

/** The content of each of some files, by its path. */
export type FileContents = ReadonlyMap<string, Buffer>

/** Git and the locks change whenever they are asked anything. */
const isNoise = (name: string): boolean => [".git", "node_modules", "locks"].includes(name)

/** OpenCode is running, so a file may go between being listed and being read. */
function ifThere<A>(read: () => ReadonlyArray<A>): ReadonlyArray<A> {
  try {
    return read()
  } catch {
    return []
  }
}

const filesIn = (folder: string): ReadonlyArray<readonly [string, Buffer]> =>
  ifThere(() => readdirSync(folder, { withFileTypes: true })).flatMap((entry) => {
    const path = join(folder, entry.name)
    if (entry.isDirectory()) return isNoise(entry.name) ? [] : filesIn(path)
    return entry.isFile() ? ifThere(() => [[path, readFileSync(path)] as const]) : []
  })

/** All files below some folders. */
export const readFiles = (folders: ReadonlyArray<string>): FileContents => new Map(folders.flatMap(filesIn))

/** The paths of those that were added, removed or rewritten. */
export const changedFiles = (was: FileContents, now: FileContents): ReadonlyArray<string> =>
  [...new Set([...was.keys(), ...now.keys()])].filter((path) => {
    const [old, content] = [was.get(path), now.get(path)]
    return old === undefined || content === undefined || !old.equals(content)
  })

/** Makes some files what they were. */
export const putBack = (was: FileContents, paths: ReadonlyArray<string>): Effect.Effect<void, FileSystemError> =>
  Effect.forEach(
    paths,
    (path) => {
      const content = was.get(path)
      return content ? writeAtomic(path, content) : removeInside(dirname(path), path)
    },
    { discard: true },
  )

/** The locks that are held below a folder. OpenCode takes one while it saves a file. */
export const locksIn = (folder: string): ReadonlyArray<string> =>
  ifThere(() => readdirSync(folder, { recursive: true, encoding: "utf8" }))
    .filter((path) => basename(dirname(path)) === "locks")
    .map((path) => join(folder, path))
