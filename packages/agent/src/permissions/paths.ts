import { realpathSync } from "node:fs"
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path"
import { isInside } from "@drive/process"
import type { Concern } from "../types.ts"

/** Where the system would take `path` from `cwd`: links are followed before `..` is, and the end need not exist. */
export function realPathOf(cwd: string, path: string): string {
  const missing: Array<string> = []
  for (let known = isAbsolute(path) ? path : `${cwd}/${path}`; ; known = dirname(known)) {
    try {
      const real = join(realpathSync.native(known), ...missing)
      // Going up from a missing folder can lead back to a link.
      return missing.includes("..") ? realPathOf(cwd, real) : real
    } catch {
      missing.unshift(basename(known))
    }
  }
}

/** The longest path that Linux takes. */
export const longestPath = 4096

/** Whether `path` really is the project's folder, or in it. */
export function isInProject(cwd: string, path: string): boolean {
  if (path.length > longestPath) return false
  const real = realPathOf(cwd, path)
  return real === cwd || isInside(cwd, real)
}

/** Reading needs permission outside the project. */
export const readConcern = (cwd: string, path = "."): Concern | undefined =>
  isInProject(cwd, path) ? undefined : { reason: `${realPathOf(cwd, path)} is outside the project` }

/** Writing always needs permission. An "always" in the project leaves out `.git`, whose settings can run programs. */
export function writeConcern(cwd: string, path: string): Concern {
  const real = realPathOf(cwd, path)
  const inGit = relative(cwd, real).toLowerCase().split(sep).includes(".git")
  return readConcern(cwd, path) ?? { reason: inGit ? `${real} belongs to git` : "it changes a file in the project" }
}
