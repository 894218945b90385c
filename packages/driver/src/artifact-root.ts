import { createHash } from "node:crypto"
import { accessSync, constants, existsSync, lstatSync, mkdirSync, realpathSync, rmdirSync } from "node:fs"
import { tmpdir } from "node:os"
import { basename, dirname, join } from "node:path"
import { type FileSystemError, tryFile } from "@drive/process"
import * as Effect from "effect/Effect"
import { driveHome } from "./home.ts"

/** What OpenCode looks for in every folder above a project, up to `/`. */
const inherited = [".opencode", "opencode.json", "opencode.jsonc", ".claude", ".agents", ".git", ".hg"]

function findInherited(folder: string): string | undefined {
  const found = inherited.map((name) => join(folder, name)).find((path) => existsSync(path))
  return found ?? (folder === dirname(folder) ? undefined : findInherited(dirname(folder)))
}

const temporaryPrefix = "opencode-drive-"

function candidates(): Array<string> {
  const home = createHash("sha256").update(driveHome()).digest("hex").slice(0, 8)
  const name = `${temporaryPrefix}${process.getuid?.()}-${home}`
  return [...new Set([join(driveHome(), "runs"), join(tmpdir(), name), join("/tmp", name)])]
}

/** In a shared temporary folder, someone else may have made it first. */
export function ownerOf(root: string): "us" | "another" | "nobody" {
  const found = lstatSync(root, { throwIfNoEntry: false })
  if (found === undefined) return "nobody"
  return found.isDirectory() && found.uid === process.getuid?.() ? "us" : "another"
}

/** The real path of a root, which may be removed at any moment while it is empty. */
const realRoot = (root: string): string => join(realpathSync(dirname(root)), basename(root))

/** Removes a root in the temporary folder, if it is empty. There is one for each Drive home, so they would pile up. */
export const dropEmptyRoot = (root: string): Effect.Effect<void> =>
  basename(root).startsWith(temporaryPrefix) ? Effect.ignore(Effect.try(() => rmdirSync(root))) : Effect.void

/** Every folder that holds artifacts of this Drive home. */
export const artifactRoots = (): ReadonlyArray<string> => [
  ...new Set(
    candidates()
      .filter((root) => ownerOf(root) === "us")
      .map(realRoot),
  ),
]

/**
 * The folder for new artifacts: in Drive's home, unless an instance there would inherit config, skills or a repository
 * of the user's from a folder above it, and then in the temporary folder. The first artifacts create it.
 */
export const chooseArtifactRoot: Effect.Effect<string, FileSystemError> = Effect.suspend(() =>
  tryFile("keep artifacts in", driveHome(), () => {
    const reasons: Array<string> = []
    for (const candidate of candidates()) {
      mkdirSync(dirname(candidate), { recursive: true, mode: 0o700 })
      const leak = findInherited(realpathSync(dirname(candidate)))
      if (leak === undefined && ownerOf(candidate) !== "another") {
        accessSync(dirname(candidate), constants.W_OK)
        return realRoot(candidate)
      }
      reasons.push(leak === undefined ? `${candidate} is not yours` : `OpenCode would load ${leak}`)
    }
    throw new Error(
      `${[...new Set(reasons)].join(", and ")}. Set OPENCODE_DRIVE_HOME to a folder with none of that above it.`,
    )
  }),
)
