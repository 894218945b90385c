import { execFileSync } from "node:child_process"
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { fetchRelease } from "@drive/opencode"
import * as Effect from "effect/Effect"
import { beforeAll, expect, test } from "vitest"
import { cli, send, start } from "../../../test/support/cli.ts"
import { scratch } from "../../../test/support/files.ts"

const json = JSON.stringify

/** Laid out like OpenCode. Its entry starts a release, and only if it was installed, preloaded and resolved as a browser. */
const checkout = scratch({
  ".gitignore": "node_modules\n",
  "package.json": json({
    workspaces: ["packages/*"],
    scripts: {
      dev: "bun run --cwd packages/cli src/index.ts",
      prepare: 'test "$HUSKY" = 0 || git config core.hooksPath .husky',
    },
  }),
  "packages/solid/package.json": json({ name: "@opentui/solid", exports: { browser: "./browser.js" } }),
  "packages/solid/browser.js": "export const ready = globalThis.preloaded",
  "packages/solid/scripts/preload.js": "globalThis.preloaded = true",
  "packages/cli/package.json": json({ name: "cli", dependencies: { "@opentui/solid": "workspace:*" } }),
  "packages/cli/src/index.ts": `import { ready } from "@opentui/solid"
import release from "./release.json"
if (!ready) throw new Error("Not preloaded")
process.exit(await Bun.spawn([release, ...process.argv.slice(2)], { stdio: ["inherit", "inherit", "inherit"] }).exited)`,
})

const cwd = scratch({
  "flows.ts": `import { Effect, defineFlow } from "opencode-drive"
export default defineFlow({
  id: "start",
  title: "Start",
  states: { home: { title: "Home", shows: "Ask anything" }, slash: { title: "Commands", shows: "/agents" } },
  run: ({ ui, checkpoint }) => Effect.all([checkpoint("home"), ui.type("/"), checkpoint("slash")]),
})`,
})

// The space is for the flags that Bun reads from a variable.
const cache = join(scratch(), "my cache")
const options = { cwd, env: { XDG_CACHE_HOME: cache } }
const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
const git = (args, date?) =>
  execFileSync("git", [...identity, ...args], {
    cwd: checkout,
    encoding: "utf8",
    env: { ...process.env, GIT_COMMITTER_DATE: date },
  }).trim()
const capture = (...args) => cli(["capture", "--scenarios", "flows.ts", "--opencode", checkout, ...args], options)
const userState = () => [
  git(["status", "--porcelain", "--branch"]),
  git(["for-each-ref"]),
  readFileSync(join(checkout, ".git/config"), "utf8"),
]

async function commit(version, date) {
  writeFileSync(join(checkout, "packages/cli/src/release.json"), json(await Effect.runPromise(fetchRelease(version))))
  git(["add", "-A"])
  git(["commit", "-qm", `Run ${version}`], date)
  return git(["rev-parse", "HEAD"])
}

let older, newer
beforeAll(async () => {
  git(["init", "-q", "-b", "feature"])
  execFileSync("bun", ["install", "--ignore-scripts"], { cwd: checkout, stdio: "ignore" })
  older = await commit("2.1.2", "2026-01-01T00:00:00Z")
  git(["update-ref", "refs/remotes/origin/v2", older])
  newer = await commit("2.2.5", "2026-02-01T00:00:00Z")
  writeFileSync(join(checkout, "notes.txt"), "not committed")
}, 600_000)

test("revisions are captured from cached worktrees, and the user's checkout is left alone", async () => {
  const before = userState()
  const head = await capture("--revision", "HEAD")
  expect(head.code, head.stderr).toBe(0)
  expect(head.stderr).toMatch(/uncommitted changes[^]*Installing HEAD/)
  // As from a pre-commit hook.
  const env = { ...options.env, GIT_INDEX_FILE: join(checkout, ".git/index") }
  const hooked = await cli(["capture", "--scenarios", "flows.ts", "--opencode", checkout], { cwd, env })
  expect(hooked.stderr).toContain("Installing origin/v2")
  expect(userState()).toEqual(before)

  // The older commit was captured last, and still comes first.
  const diff = JSON.parse((await cli(["diff", "--json"], options)).stdout)
  expect(diff.before).toMatchObject({
    version: "2.1.2",
    revision: { name: "origin/v2", commit: older, time: "2026-01-01T00:00:00.000Z" },
  })
  expect(diff.after).toMatchObject({ version: "2.2.5", revision: { commit: newer, subject: "Run 2.2.5" } })
  expect(diff.unchanged).toContain("start/home")

  const worktrees = join(cache, "opencode-drive/worktrees")
  const worktree = join(worktrees, readdirSync(worktrees)[0], newer)
  expect(existsSync(join(worktree, "notes.txt"))).toBe(false)
  const installs = async (...args) => {
    const reproduce = ["reproduce", "start/home", "--scenarios", "flows.ts", "-o", "home.txt"]
    const { code, stderr } = await cli([...reproduce, "--opencode", checkout, "--revision", "HEAD", ...args], options)
    expect(code, stderr).toBe(0)
    return stderr.includes("Installing")
  }
  expect(await installs()).toBe(false)
  expect(await installs("--fresh")).toBe(true)
  appendFileSync(join(worktree, "packages/solid/browser.js"), "\nthrow new Error('edited')")
  expect(await installs()).toBe(true)
}, 600_000)

test("start --dev runs the checkout as it is", async () => {
  const { opencode } = await start("dev", ["--dev", checkout], options)
  expect(opencode.command.at(-1)).toBe(join(checkout, "packages/cli/src/index.ts"))
  expect((await send("dev", "ui.text"))[0]).toContain("2.2.5")
})

test("a wrong revision or folder is named", async () => {
  expect((await capture("--revision=--all")).stderr).toContain('has no revision "--all"')
  expect((await cli(["start", "--name", "x", "--dev", cwd], options)).stderr).toContain("is not a checkout of OpenCode")
})
