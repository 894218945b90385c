import * as fs from "node:fs"
import { tmpdir } from "node:os"
import { dirname, isAbsolute, join, relative, sep } from "node:path"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { codeOf, FileSystemError, messageOf } from "./errors.ts"
import { uniqueId } from "./unique-id.ts"
import { afterOwnerEnds } from "./watchdog.ts"

/** Runs synchronous file work. A failure reads "Could not `verb` `path`: cause". */
export const tryFile = <A>(verb: string, path: string, work: () => A): Effect.Effect<A, FileSystemError> =>
  Effect.try({
    try: work,
    catch: (cause) => new FileSystemError({ message: `Could not ${verb} ${path}: ${messageOf(cause)}`, path, cause }),
  })

/** Creates a folder and its parents, for this user alone. */
export const makePrivateFolder = (path: string): Effect.Effect<string, FileSystemError> =>
  tryFile("create", path, () => fs.mkdirSync(path, { recursive: true, mode: 0o700 })).pipe(Effect.as(path))

/** A folder and each one above it, the nearest first. A relative path ends with `.`. */
export const ancestors = (folder: string): ReadonlyArray<string> =>
  dirname(folder) === folder ? [folder] : [folder, ...ancestors(dirname(folder))]

/** The top of the git working tree that holds a folder, if one does. */
export const workingTreeOf = (folder: string): string | undefined =>
  ancestors(folder).find((each) => fs.existsSync(join(each, ".git")))

/** A file's bytes. */
export const readBytes = (path: string): Effect.Effect<Buffer, FileSystemError> =>
  tryFile("read", path, () => fs.readFileSync(path))

/** A file's text without a byte order mark. */
export const readText = (path: string): Effect.Effect<string, FileSystemError> =>
  tryFile("read", path, () => new TextDecoder().decode(fs.readFileSync(path)))

/** As `readText`, or undefined where there is no such file. */
export const readTextIfPresent = (path: string): Effect.Effect<string | undefined, FileSystemError> =>
  readText(path).pipe(
    Effect.catch((error) => (codeOf(error.cause) === "ENOENT" ? Effect.undefined : Effect.fail(error))),
  )

/** The names in a folder, sorted; none where there is no such folder. */
export const listFolder = (path: string): Effect.Effect<ReadonlyArray<string>, FileSystemError> =>
  tryFile("list", path, () => fs.readdirSync(path).toSorted()).pipe(
    Effect.catch((error) => (fs.existsSync(path) && codeOf(error.cause) !== "ENOENT" ? error : Effect.succeed([]))),
  )

/** Paths by the time of the file that `markOf` gives for each, latest first. Where that is missing, the time is 0. */
export const byLastUse = (
  paths: ReadonlyArray<string>,
  markOf: (path: string) => string = (path) => path,
): Array<{ readonly path: string; readonly usedAt: number }> =>
  paths
    .map((path) => ({ path, usedAt: fs.statSync(markOf(path), { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .toSorted((a, b) => b.usedAt - a.usedAt)

/** Replaces a file in one step, creating its folder. A reader sees the old content or the new, never a part. */
export const writeAtomic = (
  path: string,
  content: string | Uint8Array,
  mode = 0o666,
): Effect.Effect<void, FileSystemError> =>
  tryFile("write", path, () => {
    fs.mkdirSync(dirname(path), { recursive: true })
    const draft = `${path}.${uniqueId()}.tmp`
    try {
      fs.writeFileSync(draft, content, { mode })
      fs.renameSync(draft, path)
    } finally {
      fs.rmSync(draft, { force: true })
    }
  })

/** Whether `path` is below `root`, going by their spelling alone. */
export function isInside(root: string, path: string): boolean {
  const way = relative(root, path)
  return way !== "" && way.split(sep)[0] !== ".." && !isAbsolute(way)
}

/** Nothing can be deleted from a read-only folder, such as those of Go's module cache. */
function makeWritable(folder: string): void {
  if (!fs.lstatSync(folder).isDirectory()) return
  fs.chmodSync(folder, 0o700)
  for (const name of fs.readdirSync(folder)) makeWritable(join(folder, name))
}

/**
 * The mode for copying to a path that is free. Any other makes Node empty the file first, which has ext4 write it to
 * the disk at once: copying is then three times slower, and removing the copy up to twenty times.
 */
export const freshCopy: number = fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE

/** Copies a file in place of whatever file or link is at `to`. */
export function copyOver(from: string, to: string): void {
  fs.rmSync(to, { force: true })
  fs.copyFileSync(from, to, freshCopy)
}

/** Deletes `path` with all that it holds, if it really is below `root`. Links are removed, never followed. */
export const removeInside = (root: string, path: string): Effect.Effect<void, FileSystemError> =>
  tryFile("remove", path, () => {
    if (!fs.existsSync(dirname(path))) return
    const realRoot = fs.realpathSync(root)
    const realParent = fs.realpathSync(dirname(path))
    if (!isInside(root, path) || (realParent !== realRoot && !isInside(realRoot, realParent))) {
      throw new Error(`it is outside ${root}`)
    }
    const remove = (): void => fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 })
    try {
      remove()
    } catch {
      makeWritable(path)
      remove()
    }
  })

/** A private folder in the temporary directory. It is deleted when the scope ends, or this process in any way. */
export const temporaryFolder = (parent: string = tmpdir()): Effect.Effect<string, FileSystemError, Scope.Scope> =>
  Effect.acquireRelease(
    tryFile("create a folder in", parent, () => {
      const folder = fs.mkdtempSync(join(parent, "opencode-drive-"))
      return { folder, dismiss: afterOwnerEnds('rm -rf -- "$1"', folder) }
    }),
    ({ folder, dismiss }) => Effect.map(Effect.ignore(removeInside(parent, folder)), dismiss),
  ).pipe(Effect.map(({ folder }) => folder))
