import { createHash } from "node:crypto"
import { readdirSync, statSync } from "node:fs"
import { homedir } from "node:os"
import { dirname, join } from "node:path"
import type { Program } from "@drive/opencode/program"
import manifest from "../../package.json" with { type: "json" }

/** Variables that differ between one user's shells, and say nothing about how a job should run. */
const incidental =
  /^(_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|WINDOWID|STY|GPG_TTY|SSH_(TTY|CLIENT|CONNECTION)|CLAUDECODE|(TERM|TMUX|ITERM|KITTY|WEZTERM|VSCODE|CLAUDE|OPENCODE_DRIVE)(_.*)?)$/

/** Names the server for this caller. Tools inherit the server's environment, so only like callers may share one. */
export function serverKey(program: Program): string {
  const names = Object.keys(process.env).filter((name) => !incidental.test(name))
  const variables = names.toSorted().map((name) => [name, process.env[name]])
  const identity = JSON.stringify([manifest.version, program, variables])
  return createHash("sha256").update(identity).digest("hex").slice(0, 16)
}

const ancestors = (folder: string): ReadonlyArray<string> =>
  dirname(folder) === folder ? [folder] : [folder, ...ancestors(dirname(folder))]

function stampOf(path: string): string {
  try {
    const stats = statSync(path)
    if (!stats.isDirectory()) return `${path} ${stats.size} ${stats.mtimeMs}\n`
    return readdirSync(path, { withFileTypes: true })
      .flatMap((entry) => (entry.name === "node_modules" ? [] : [stampOf(join(path, entry.name))]))
      .join("")
  } catch {
    return ""
  }
}

const configNames = ["opencode.json", "opencode.jsonc"]
const folderNames = [...configNames, "config.json", "agent", "agents", "mode", "modes", "plugin", "plugins"]

/** Changes when the config, agents, plugins or sign-ins that OpenCode would load for a directory do. */
export function configStamp(directory: string): string {
  const { OPENCODE_CONFIG, OPENCODE_CONFIG_DIR, XDG_CONFIG_HOME, XDG_DATA_HOME } = process.env
  const projects = ancestors(directory)
  const folders = [
    join(XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode"),
    ...(OPENCODE_CONFIG_DIR ? [OPENCODE_CONFIG_DIR] : []),
    ...[homedir(), ...projects].map((folder) => join(folder, ".opencode")),
  ]
  const paths = [
    ...(OPENCODE_CONFIG ? [OPENCODE_CONFIG] : []),
    join(XDG_DATA_HOME || join(homedir(), ".local", "share"), "opencode", "auth.json"),
    ...projects.flatMap((folder) => configNames.map((name) => join(folder, name))),
    ...folders.flatMap((folder) => folderNames.map((name) => join(folder, name))),
  ]
  return paths.map(stampOf).join("")
}
