import { createHash } from "node:crypto"
import { homedir } from "node:os"
import { basename, join } from "node:path"

/** The folder of the user's settings, sessions and memories. */
export const occFolder = (): string => join(homedir(), ".occ")

/** The folder that keeps one project's sessions and memories. */
export function projectFolder(cwd: string): string {
  const hash = createHash("sha256").update(cwd).digest("hex").slice(0, 12)
  return join(
    occFolder(),
    "projects",
    `${basename(cwd)
      .replace(/[^\w.-]/g, "_")
      .slice(0, 40)}-${hash}`,
  )
}
