import { createHash } from "node:crypto"
import { existsSync, lstatSync, mkdirSync, realpathSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { type FileSystemError, tryFile } from "@drive/process"
import * as Effect from "effect/Effect"
import { driveHome } from "./home.ts"

/** What OpenCode looks for in every folder above a project, up to `/`. */
const inherited = [".opencode", "opencode.json", "opencode.jsonc", ".claude", ".agents", ".git", ".hg"]

function findInherited(folder: string): string | undefined {
  const found = inherited.map((name) => join(folder, name)).find((path) => existsSync(path))
  return found ?? (folder === dirname(folder) ? undefined : findInherited(dirname(folder)))
}

function candidates(): Array<string> {
  const home = createHash("sha256").update(driveHome()).digest("hex").slice(0, 8)
  const name = `opencode-drive-${process.getuid?.()}-${home}`
  return [...new Set([join(driveHome(), "runs"), join(tmpdir(), name), join("/tmp", name)])]
}

/** In a shared temporary folder, someone else may have made it first. */
function isOurs(folder: string): boolean {
  const found = lstatSync(folder, { throwIfNoEntry: false })
  return found?.isDirectory() === true && found.uid === process.getuid?.()
}

/** Every folder that holds artifacts of this Drive home. */
export const artifactRoots = (): ReadonlyArray<string> => [
  ...new Set(
    candidates()
      .filter(isOurs)
      .map((root) => realpathSync(root)),
  ),
]

/**
 * The folder for new artifacts: in Drive's home, unless an instance there would inherit config, skills or a repository
 * of the user's from a folder above it, and then in the temporary folder.
 */
export const chooseArtifactRoot: Effect.Effect<string, FileSystemError> = Effect.suspend(() =>
  tryFile("keep artifacts in", driveHome(), () => {
    const reasons: Array<string> = []
    for (const candidate of candidates()) {
      mkdirSync(dirname(candidate), { recursive: true, mode: 0o700 })
      const leak = findInherited(realpathSync(dirname(candidate)))
      if (leak === undefined) mkdirSync(candidate, { recursive: true, mode: 0o700 })
      if (leak === undefined && isOurs(candidate)) return realpathSync(candidate)
      reasons.push(leak === undefined ? `${candidate} is not yours` : `OpenCode would load ${leak}`)
    }
    throw new Error(
      `${[...new Set(reasons)].join(", and ")}. Set OPENCODE_DRIVE_HOME to a folder with none of that above it.`,
    )
  }),
)
