// Builds the package when it is installed from its sources. It is plain JavaScript, since nothing may be installed yet.
import { execFileSync } from "node:child_process"
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { basename, join } from "node:path"
import { fileURLToPath } from "node:url"

const root = fileURLToPath(new URL("..", import.meta.url))

/** @type {(cwd: string, ...args: string[]) => void} */
const npm = (cwd, ...args) => void execFileSync("npm", args, { cwd, stdio: ["ignore", 2, 2] })

/** Bun does not install the build's tools for a git URL. They go into a copy, so that the user is not left with them. */
function buildInCopy() {
  const copy = mkdtempSync(join(tmpdir(), "opencode-drive-build-"))
  try {
    cpSync(root, copy, { recursive: true, filter: (path) => !["node_modules", ".git"].includes(basename(path)) })
    npm(copy, "ci", "--include=dev", "--ignore-scripts=false", "--no-audit", "--no-fund", "--loglevel=error")
    cpSync(join(copy, "dist"), join(root, "dist"), { recursive: true })
  } finally {
    rmSync(copy, { recursive: true, force: true })
  }
}

if (existsSync(join(root, "node_modules/turbo"))) npm(root, "run", "build")
else buildInCopy()
