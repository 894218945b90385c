import { execFile } from "node:child_process"
import { chmodSync, copyFileSync, existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join, resolve } from "node:path"
import { promisify } from "node:util"
import { fetchRelease, pinnedVersion } from "@drive/opencode"
import * as Effect from "effect/Effect"
import { expect, onTestFinished } from "vitest"
import { screen as frameOf, writeSet } from "./sets.ts"

export const checkout = resolve(import.meta.dirname, "../..")
export const exec = promisify(execFile)

const nobody = 65_534
const user = process.getuid() === 0 ? { uid: nobody, gid: nobody } : {}

const program = `import { Effect } from "effect"
import { Llm, OpenCodeDriver } from "opencode-drive"

export default OpenCodeDriver.use({ tools: ["shell"], tui: { recording: true } }, ({ ui, llm, tools, tui, opencode }) =>
  Effect.gen(function* () {
    yield* llm.queue(Llm.toolCall({ name: "shell", input: { command: "make" } }))
    yield* llm.queue(Llm.text("Built 日本 😀"))
    yield* ui.submit("Build")
    yield* (yield* (yield* tools.control("shell")).take()).succeed({ output: "done" })
    yield* ui.waitFor("Built", { timeout: 60_000 })
    const version: string = (yield* opencode.server.info()).version
    console.log([version, yield* ui.screenshot(), tui.recording?.path].join(" "))
  }),
)
`

/** Packs the build into a folder, and gives the tarball's path. */
export async function tarball(folder) {
  const flags = ["--ignore-scripts", "--silent", "--pack-destination", folder]
  return join(folder, (await exec("npm", ["pack", ...flags], { cwd: checkout })).stdout.trim().split("\n").at(-1))
}

/** The settings that reach this machine's registry, which each package manager reads from the environment. */
async function registrySettings() {
  const get = async (key) => (await exec("npm", ["config", "get", key])).stdout.trim()
  const [registry, cafile] = await Promise.all([get("registry"), get("cafile")])
  const certificates = cafile === "null" ? {} : { npm_config_cafile: cafile, NODE_EXTRA_CA_CERTS: cafile }
  return { npm_config_registry: registry, ...certificates }
}

/** An empty project of a user who is not root, with OpenCode and no Drive. `programs` are folders to put on its PATH. */
export async function newUser(programs = []) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "drive-install-")))
  onTestFinished(() => rmSync(home, { recursive: true, force: true }))
  const opencode = join(home, "opencode")
  copyFileSync(await Effect.runPromise(fetchRelease(pinnedVersion)), opencode)
  chmodSync(opencode, 0o755)
  const cwd = mkdtempSync(join(home, "project-"))
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }')
  writeFileSync(join(cwd, "drive.ts"), program)
  const path = process.env.PATH.split(":").filter((folder) => !folder.startsWith(checkout))
  const env = {
    ...(await registrySettings()),
    HOME: home,
    TMPDIR: home,
    PATH: [join(cwd, "node_modules/.bin"), ...programs, ...path].join(":"),
    OPENCODE_DRIVE_OPENCODE: opencode,
  }
  const run = async (command, ...args) =>
    (await exec(command, args, { cwd, env, ...user, maxBuffer: Infinity })).stdout.trim()
  const install = async (...command) => {
    if (user.uid !== undefined) await exec("chown", ["-R", `${nobody}:${nobody}`, home])
    await run(...command)
  }
  return { home, cwd, run, install, drive: (...args) => run("opencode-drive", ...args) }
}

/** Starts an instance, talks to it, and stops it. None of that fetches anything. */
export async function useInstance({ home, drive }) {
  await drive("start", "--name", "installed", "--record")
  onTestFinished(() => drive("stop", "--name", "installed").catch(() => {}))
  const send = (...args) => drive("send", "--name", "installed", ...args)
  const screen = await send("--command.ui.submit", '{"text":"Hi"}', "--command.ui.settle", "--command.ui.text")
  expect(screen).toContain("This is a simulated reply.")
  expect(existsSync(await send("--command.ui.screenshot"))).toBe(true)
  expect(existsSync(await drive("stop", "--name", "installed"))).toBe(true)
  expect(existsSync(join(home, ".cache/opencode-drive/packages"))).toBe(false)
}

/** Checks what the program printed: OpenCode's version, and the paths of a picture and a video. */
export function expectProgramRan(printed) {
  const [version, ...media] = printed.split(" ")
  expect([version, ...media.map((file) => existsSync(file))]).toEqual([pinnedVersion, true, true])
}

/** Builds a site and a report. */
export async function usePages({ home, cwd, drive }) {
  const sets = join(home, "sets")
  for (const text of ["one", "two"]) await writeSet(sets, text, { chat: { states: { reply: frameOf([text]) } } })
  await drive("site", "--out", sets, "--build", "site")
  await drive("diff", "one...one", "--out", sets, "--report", "report")
  expect(["site", "report"].map((folder) => existsSync(join(cwd, folder, "index.html")))).toEqual([true, true])
}

/** Compiles the program against the published types, and runs it on plain Node. */
export async function useLibrary({ cwd, run }) {
  const files = ["drive.ts", ...(await publishedTypes(cwd))]
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    target: "esnext",
    types: ["node"],
    outDir: "out",
    rootDir: ".",
  }
  writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify({ files, compilerOptions }))
  // Other packages' declarations have faults of their own, and `skipLibCheck` would hide ours with theirs.
  const { stdout } = await exec(join(checkout, "node_modules/.bin/tsc"), { cwd }).catch((error) => error)
  const isOurs = (line) => /^\S/.test(line) && /^(?!node_modules\/)|^[^(]*\/opencode-drive\/dist\//.test(line)
  expect(stdout.split("\n").filter(isOurs)).toEqual([])
  const main = 'import { Effect } from "effect"; import program from "./out/drive.js"; await Effect.runPromise(program)'
  expectProgramRan(await run("node", "--input-type=module", "-e", main))
}

/** Writes a module that imports every entry of the package that needs nothing else installed, and gives its name. */
async function publishedTypes(cwd) {
  const { default: manifest } = await import("../../package.json")
  const entries = Object.keys(manifest.exports).filter((entry) => !/package\.json|vitest/.test(entry))
  writeFileSync(
    join(cwd, "entries.ts"),
    entries.map((entry, n) => `export * as entry${n} from "${join("opencode-drive", entry)}"`).join("\n"),
  )
  return ["entries.ts"]
}
