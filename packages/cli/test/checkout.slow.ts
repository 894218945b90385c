import { promisify } from "node:util"
import { symlinkSync } from "node:fs"
import { bin } from "../../../test/support/cli.ts"
import { clipboard, serve, texts, useChromium } from "../../../test/support/site.ts"
import { exec, execFileSync } from "node:child_process"
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { fetchRelease, findBun, pinnedVersion } from "@drive/opencode"
import * as Effect from "effect/Effect"
import { beforeAll, expect, test } from "vitest"
import { cli, ok, send, start } from "../../../test/support/cli.ts"
import { scratch } from "../../../test/support/files.ts"
import { ownCache, repository } from "../../../test/support/git.ts"
import { severalBoots } from "../../../test/support/processes.ts"

const json = JSON.stringify
const bunVersion = "1.3.14"
const tui = "packages/tui/src/theme.tsx"
const inTheme = (name) => `export const theme = <${name}>`

const manifest = {
  packageManager: `bun@${bunVersion}`,
  workspaces: ["packages/*"],
  scripts: {
    dev: "bun run --cwd packages/cli --conditions=browser src/index.ts",
    postinstall: "bun --version > installed-by.txt",
    prepare: "git config core.hooksPath .husky",
  },
}

/** Stands for OpenTUI's compiler: `<name>` becomes a string, which Bun alone cannot read. */
const compiler = `export const createSolidTransformPlugin = () => ({
  name: "solid",
  setup: (build) => build.onLoad({ filter: /\\.tsx$/ }, async ({ path }) => ({
    contents: (await Bun.file(path).text()).replace(/<([\\w-]+)>/, '"$1"'),
    loader: "js",
  })),
})`

/** It starts a release in the theme that its TUI's source names, and only if it is run as the real one must be. */
const entry = (release) => `import { browser } from "@opentui/solid"
import { theme } from "tui"
const installedBy = (await Bun.file(import.meta.dir + "/../../../installed-by.txt").text()).trim()
if (!browser || Bun.version !== "${bunVersion}" || installedBy !== Bun.version) throw new Error("Run by the wrong Bun")
if (process.env.FROM_DOTENV || process.env.BUN_OPTIONS) throw new Error("A variable has leaked")
if (process.argv[2] === "--version") process.exit(console.log("opencode vlocal"))
const env = { ...process.env, OPENCODE_CLI_CONFIG_CONTENT: JSON.stringify({ theme: { name: theme } }) }
process.exit(await Bun.spawn([${json(release)}, ...process.argv.slice(2)], { env, stdio: ["inherit", "inherit", "inherit"] }).exited)`

/** With the traits of OpenCode's repository: both entries, a pinned Bun, isolated workspaces, and apps that do not install. */
const checkout = repository({
  ".gitignore": "node_modules\ninstalled-by.txt\n",
  "package.json": json(manifest),
  "packages/solid/package.json": json({
    name: "@opentui/solid",
    exports: { ".": { browser: "./browser.js" }, "./preload": "./preload.js", "./bun-plugin": "./plugin.js" },
  }),
  "packages/solid/browser.js": "export const browser = true",
  "packages/solid/plugin.js": compiler,
  "packages/solid/preload.js": 'Bun.plugin((await import("./plugin.js")).createSolidTransformPlugin())',
  "packages/tui/package.json": json({ name: "tui", exports: "./src/theme.tsx" }),
  "packages/cli/package.json": json({
    name: "cli",
    dependencies: { "@opentui/solid": "workspace:*", tui: "workspace:*" },
  }),
  "packages/cli/bunfig.toml": 'preload = ["@opentui/solid/preload"]',
  "packages/opencode/src/index.ts": 'throw new Error("This is v1")',
  "packages/desktop/package.json": json({ name: "desktop", dependencies: { electron: "file:../../electron" } }),
  "electron/package.json": json({ name: "electron" }),
})

const cwd = scratch({
  "flows.ts": `import { Effect, defineFlow } from "opencode-drive"
export default defineFlow({
  id: "start",
  title: "Start",
  project: { files: { ".env": "FROM_DOTENV=1", "bunfig.toml": 'preload = ["./no-such-file.ts"]' } },
  states: { home: { title: "Home", shows: "Ask anything" }, slash: { title: "Commands", shows: "/agents" } },
  run: ({ ui, checkpoint }) => Effect.all([checkpoint("home"), ui.type("/"), checkpoint("slash")]),
})`,
})

const options = { cwd, env: { XDG_CACHE_HOME: ownCache() } }
const worktrees = join(options.env.XDG_CACHE_HOME, "opencode-drive/worktrees")
const flows = ["--scenarios", "flows.ts"]
const capture = (args, env = {}) =>
  cli(["capture", ...flows, "--opencode", checkout.root, ...args], { cwd, env: { ...options.env, ...env } })
const commits = {}
const visit = useChromium()

beforeAll(async () => {
  const bun = await Effect.runPromise(findBun(manifest))
  const run = (...args) => execFileSync(bun, args, { cwd: checkout.root, stdio: "ignore" })
  run("install", "--ignore-scripts")
  checkout.write({ "installed-by.txt": bunVersion })
  rmSync(join(checkout.root, "electron"), { recursive: true })
  const source = { "packages/cli/src/index.ts": entry(await Effect.runPromise(fetchRelease(pinnedVersion))) }
  commits.first = checkout.commit("Begin", { ...source, [tui]: inTheme("nord") }, "2026-03-01T00:00:00Z")
  checkout.git(["checkout", "-qb", "feature"])
  commits.desktop = checkout.commit("Work on the desktop app", { "packages/desktop/main.ts": "" })
  checkout.commit("Work on the desktop app some more", { "packages/desktop/main.ts": "0" })
  // It is the middle one, which a bisection tries first.
  commits.broken = checkout.commit("Break the start", { [tui]: "export const (" })
  commits.mended = checkout.commit("Mend it", { [tui]: `// A comment\n${inTheme("nord")}` })
  commits.culprit = checkout.commit("Change the theme", { [tui]: inTheme("dracula") })
  commits.last = checkout.commit(
    "Work on the desktop app again",
    { "packages/desktop/main.ts": "1" },
    "2026-01-01T00:00:00Z",
  )
}, 600_000)

test(
  "revisions are compared in the order asked for, with one install, and the checkout is left alone",
  severalBoots,
  async () => {
    checkout.write({ "notes.txt": "not committed" })
    const before = checkout.fingerprint()
    // As from a pre-commit hook.
    const { code, stderr } = await capture(["--revision", "main...HEAD"], {
      GIT_INDEX_FILE: join(checkout.root, ".git/index"),
    })
    expect(code, stderr).toBe(0)
    expect(stderr).toContain("uncommitted changes")
    expect(stderr.match(/Installing/g)).toHaveLength(1)
    expect(checkout.fingerprint()).toEqual(before)
    for (const name of readdirSync(worktrees)) {
      expect(existsSync(join(worktrees, name, "files/notes.txt"))).toBe(false)
      expect(existsSync(join(worktrees, name, "files/packages/desktop/node_modules"))).toBe(false)
    }
    // The second is the older by its commit's time.
    expect(JSON.parse((await cli(["diff", "--json"], options)).stdout)).toMatchObject({
      before: { version: "local", revision: { name: "main", commit: commits.first, time: "2026-03-01T00:00:00.000Z" } },
      after: { revision: { commit: commits.last } },
      changed: [{ address: "start/home" }, { address: "start/slash" }],
    })
  },
)

test("the site shows those revisions, and a command that it copies runs as it is", severalBoots, async () => {
  const page = await visit(await serve(join(cwd, "captures")), "#/compare")
  await texts(page, ".pair .set-label > :first-child").toEqual([
    `main (${commits.first.slice(0, 7)})`,
    `HEAD (${commits.last.slice(0, 7)})`,
  ])
  await page.locator('[data-address="start/home"]').click()
  await page.getByRole("link", { name: /^before main/ }).click()
  await page.getByRole("button", { name: "Copy reproduce command" }).click()
  await clipboard(page).toContain("--scenarios")
  const project = scratch({ "package.json": "{}", "node_modules/.bin/.keep": "" })
  symlinkSync(bin, join(project, "node_modules/.bin/opencode-drive"))
  const env = { ...process.env, ...options.env, npm_config_offline: "true", npm_config_yes: "false" }
  await promisify(exec)(await page.evaluate(() => navigator.clipboard.readText()), { cwd: project, env })
  const captured = join(cwd, `captures/${commits.first.slice(0, 12)}--opencode/start/home.frame.json`)
  expect(readFileSync(join(project, "home.frame.json"), "utf8")).toBe(readFileSync(captured, "utf8"))
})

test("review compares the working tree with where it left the default branch", severalBoots, async () => {
  const review = async () => {
    const before = checkout.fingerprint()
    const result = await cli(["review", checkout.root, ...flows, "--json"], options)
    expect(checkout.fingerprint()).toEqual(before)
    return result
  }
  checkout.write({ "packages/tui/src/untracked.tsx": inTheme("nord"), [tui]: 'export * from "./untracked.tsx"' })
  const same = await review()
  expect(same.code, same.stderr).toBe(0)
  expect(same.stderr).not.toContain("Installing")
  expect(JSON.parse(same.stdout)).toMatchObject({
    before: { revision: { commit: commits.first } },
    unchanged: { length: 2 },
  })

  checkout.write({ [tui]: "export const (" })
  expect(await review()).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/the working tree does not start[^]*theme\.tsx/),
  })
  checkout.git(["checkout", "--", tui])
})

test("bisect names the commit, and passes over one that does not start", severalBoots, async () => {
  const bisect = (good, bad) => cli(["bisect", "start/home", good, bad, checkout.root, ...flows], options)
  const { code, stdout, stderr } = await bisect("main", "HEAD")
  expect(code, stderr).toBe(0)
  expect(stderr).toContain(`passed over ${commits.broken.slice(0, 10)} Break the start`)
  expect(stdout).toContain(`start/home first changed at ${commits.culprit.slice(0, 10)} Change the theme`)
  expect(stdout).toContain("1 changed, 0 added, 0 removed, 0 unchanged.")
  expect(readFileSync(/^Summary: (.*)/m.exec(stdout)[1], "utf8")).toContain("start/home.difference.png")
  expect(await bisect("main", commits.mended)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("is the same at"),
  })
  expect(await bisect("HEAD", "main")).toMatchObject({ code: 2, stderr: expect.stringContaining("is not an ancestor") })
})

test("start --dev runs the checkout as it is", async () => {
  const { opencode } = await start("dev", ["--dev", checkout.root], options)
  expect(opencode).toMatchObject({ version: "local" })
  expect(opencode.command.at(-1)).toBe(join(checkout.root, "packages/cli/src/index.ts"))
  expect((await send("dev", "ui.text"))[0]).toContain("Ask anything")
})

test("a wrong revision, folder or install is named, and prune frees the cache", async () => {
  expect((await capture(["--revision=--all"])).stderr).toContain('has no revision "--all"')
  const dev = async (folder) => (await cli(["start", "--name", "x", "--dev", folder], options)).stderr
  expect(await dev(cwd)).toContain("is not a checkout of OpenCode")
  const half = scratch({ "node_modules/.keep": "", "packages/cli/src/index.ts": 'import "not-installed"' })
  expect(await dev(half)).toMatch(/run "bun install" there[^]*not-installed/)

  const kept = readdirSync(worktrees)
  checkout.commit("Spoil the lock file", { "bun.lock": "{}" })
  expect(await capture(["--revision", "HEAD"])).toMatchObject({ code: 1, stderr: expect.stringContaining("install") })
  expect(readdirSync(worktrees)).toEqual(kept)
  expect(await ok(["prune", "--cache"], options)).toContain(worktrees)
  expect(readdirSync(worktrees)).toEqual([])
})
