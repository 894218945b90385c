import { lstatSync, mkdirSync, realpathSync, writeFileSync } from "node:fs"
import { dirname, resolve } from "node:path"
import { type FileSystemError, isInside, readText, tryFile } from "@drive/process"
import * as Effect from "effect/Effect"

/** Files of the simulated project. Paths are relative to it and cannot leave it, not even through a link. */
export interface ProjectFs {
  /** Writes a file, creating its folders. */
  readonly writeFile: (path: string, content: string | Uint8Array) => Effect.Effect<void, FileSystemError>
  readonly readFile: (path: string) => Effect.Effect<string, FileSystemError>
}

const nearestExisting = (path: string): string =>
  lstatSync(path, { throwIfNoEntry: false }) === undefined ? nearestExisting(dirname(path)) : path

function confine(project: string, path: string): string {
  const target = resolve(project, path)
  const real = isInside(project, target) ? realpathSync.native(nearestExisting(target)) : undefined
  if (real === project || (real !== undefined && isInside(project, real))) return target
  throw new Error("it is outside the project. Give a path relative to the project's root.")
}

/** `project` must be a real path. */
export const projectFs = (project: string): ProjectFs => ({
  writeFile: (path, content) =>
    tryFile("write", path, () => {
      const target = confine(project, path)
      mkdirSync(dirname(target), { recursive: true })
      writeFileSync(target, content)
    }),
  readFile: (path) =>
    Effect.flatMap(
      tryFile("read", path, () => confine(project, path)),
      readText,
    ),
})
