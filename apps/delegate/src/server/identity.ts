import { createHash } from "node:crypto"
import { readdirSync, readFileSync, statSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import { parseLooseJson } from "@drive/frame"
import { ancestors, isInside, workingTreeOf, xdgFolder } from "@drive/process"
import { globSync } from "tinyglobby"
import manifest from "../../package.json" with { type: "json" }
import type { Launch } from "../transports/transport.ts"

/** Names the server for this caller. Tools inherit the server's environment, so only callers with the same one share. */
export function serverKey(launch: Launch): string {
  const variables = Object.keys(process.env)
    .toSorted()
    .map((name) => [name, process.env[name]])
  const identity = JSON.stringify([manifest.version, import.meta.dirname, launch, variables])
  return createHash("sha256").update(identity).digest("hex").slice(0, 16)
}

/** With `only`, it stamps that file in each of a folder's folders, and nothing else there. */
function stampOf(path: string, only?: string): string {
  try {
    const stats = statSync(path)
    if (!stats.isDirectory()) return `${path} ${stats.size} ${stats.mtimeMs}\n`
    return readdirSync(path)
      .flatMap((name) => (name === "node_modules" ? [] : [stampOf(join(path, name, only ?? ""))]))
      .join("")
  } catch {
    return ""
  }
}

const configNames = ["opencode.json", "opencode.jsonc", "AGENTS.md"]
const folderNames = [
  ...configNames,
  "config.json",
  "agent",
  "agents",
  "mode",
  "modes",
  "plugin",
  "plugins",
  "tool",
  "tools",
]

/** The paths and patterns in the `instructions` of a config. One that cannot be read has none. */
function instructionsOf(read: () => string): ReadonlyArray<string> {
  try {
    const { instructions } = parseLooseJson(read()) as { readonly instructions: ReadonlyArray<string> }
    return instructions.filter((each) => !/^https?:/.test(each)).map((each) => each.replace(/^~(?=\/)/, homedir()))
  } catch {
    return []
  }
}

/** The files that any configs among some paths name as instructions. OpenCode looks for them in each folder up to the repository's root. */
function instructionFiles(configs: ReadonlyArray<string>, directory: string): ReadonlyArray<string> {
  const patterns = [
    ...configs.flatMap((path) => instructionsOf(() => readFileSync(path, "utf8"))),
    ...instructionsOf(() => process.env.OPENCODE_CONFIG_CONTENT ?? ""),
  ]
  const top = workingTreeOf(directory) ?? directory
  const options = { absolute: true, dot: true, expandDirectories: false, ignore: ["**/{.git,node_modules}/**"] }
  return [
    ...ancestors(directory).filter((folder) => folder === top || isInside(top, folder)),
    xdgFolder("config", "opencode"),
  ]
    .flatMap((cwd) => globSync(patterns, { ...options, cwd }))
    .toSorted()
}

/** Changes when the config, instructions, agents, plugins, skills or sign-ins that OpenCode would load for a directory do. */
export function configStamp(directory: string): string {
  const { OPENCODE_CONFIG, OPENCODE_CONFIG_DIR } = process.env
  const projects = ancestors(directory)
  const folders = [
    xdgFolder("config", "opencode"),
    ...(OPENCODE_CONFIG_DIR ? [OPENCODE_CONFIG_DIR] : []),
    ...[homedir(), ...projects].map((folder) => join(folder, ".opencode")),
  ]
  const paths = [
    ...(OPENCODE_CONFIG ? [OPENCODE_CONFIG] : []),
    ...projects.flatMap((folder) => configNames.map((name) => join(folder, name))),
    ...folders.flatMap((folder) => folderNames.map((name) => join(folder, name))),
  ]
  const foreign = [homedir(), ...projects].flatMap((folder) => [join(folder, ".claude"), join(folder, ".agents")])
  const skills = [...folders, ...foreign].flatMap((folder) => [join(folder, "skill"), join(folder, "skills")])
  const files = [...paths, ...instructionFiles(paths, directory), join(xdgFolder("data", "opencode"), "auth.json")]
  return [...files.map((path) => stampOf(path)), ...skills.map((path) => stampOf(path, "SKILL.md"))].join("")
}
