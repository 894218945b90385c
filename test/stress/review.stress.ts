import { once } from "node:events"
import { readdirSync } from "node:fs"
import { join } from "node:path"
import { setTimeout } from "node:timers/promises"
import fc from "fast-check"
import { expect, onTestFinished, test } from "vitest"
import { cli, launch, ok } from "../support/cli.ts"
import { scratch } from "../support/files.ts"
import { ownCache, repository } from "../support/git.ts"
import { allEnd, eventually, family } from "../support/processes.ts"
import { theme } from "../support/themes.ts"
import { filesIn } from "./support.ts"

const flow = `import { Effect, defineFlow, Llm } from "opencode-drive"
export default defineFlow({
  id: "chat",
  title: "Chat",
  states: {
    home: { title: "Home", shows: "Ask anything" },
    reply: { title: "Reply", shows: "Simulated Model · ", hides: ["esc interrupt", "•"] },
  },
  run: ({ ui, llm, checkpoint }) =>
    Effect.gen(function* () {
      yield* checkpoint("home")
      yield* llm.queue(Llm.text("It is **ripe**."))
      yield* ui.submit("Hi")
      yield* ui.waitFor("Simulated session")
      yield* checkpoint("reply")
    }),
})`
const review = ["review", "--scenarios", join(scratch({ "chat.ts": flow }), "chat.ts"), "--json"]

const toast = (number) =>
  `export default { id: "counter", setup: (ctx) => void ctx.ui.toast.show({ message: "Edit ${number}", duration: 600000 }) }`

/** A theme needs only the cache of results. A plugin also needs a worktree, which is installed and built. */
const subjects = {
  theme: {
    files: {},
    edit: (number) => ({ "themes/mine.json": theme(`#ff00${10 + number}`) }),
    changed: ["chat/reply"],
  },
  plugin: {
    files: {
      ".gitignore": "dist",
      "package.json": JSON.stringify({
        name: "opencode-counter",
        type: "module",
        exports: { ".": "./dist/index.js", "./tui": "./dist/tui.js" },
        scripts: { build: "cp -R src dist" },
      }),
      "src/index.js": 'export default { id: "counter", setup() {} }',
    },
    edit: (number) => ({ "src/tui.js": toast(number) }),
    changed: ["chat/home", "chat/reply"],
  },
}

/** A repository with an uncommitted edit, and a cache, a home and a temporary folder of its own. */
function setUp(kind, cache = ownCache()) {
  const { files, edit, changed } = subjects[kind]
  const repo = repository({ ...files, ...edit(0) })
  repo.commit("Begin")
  repo.write(edit(1))
  const env = { XDG_CACHE_HOME: cache, OPENCODE_DRIVE_HOME: scratch(), TMPDIR: scratch() }
  const options = { cwd: repo.root, env }
  return {
    repo,
    edit,
    options,
    expectRight: ({ code, stdout, stderr }) => {
      expect(code, stderr).toBe(1)
      const diff = JSON.parse(stdout)
      expect([diff.changed.map(({ address }) => address), diff.unstable]).toEqual([changed, []])
    },
    expectPruneLeavesNothing: async () => {
      await ok(["prune", "--cache"], options)
      const kept = readdirSync(join(cache, "opencode-drive")).filter((name) => !["releases", "buns"].includes(name))
      const inCache = kept.flatMap((name) => filesIn(join(cache, "opencode-drive", name)))
      expect([...inCache, ...filesIn(env.OPENCODE_DRIVE_HOME), ...filesIn(env.TMPDIR)]).toEqual([])
    },
  }
}

/** Kills a command after `ms`, and waits until all that it had started have ended. Here the moment is the input. */
async function killAfter(ms, { child, done }) {
  await Promise.race([setTimeout(ms), done])
  const processes = child.exitCode === null ? family(child.pid) : []
  child.kill("SIGKILL")
  await allEnd(processes)
}

const kinds = Object.keys(subjects)
const moments = (seed) => fc.sample(fc.noBias(fc.nat(6000)), { seed, numRuns: 6 })

test.each(kinds)(
  "a review of a %s that is killed at any moment spoils neither the next nor the folder",
  async (kind) => {
    const { repo, edit, options, expectRight, expectPruneLeavesNothing } = setUp(kind)
    for (const [round, ms] of moments(kinds.indexOf(kind)).entries()) {
      if (round % 2 === 0) await ok(["prune", "--cache"], options)
      repo.write(edit(round + 1))
      const before = repo.fingerprint()
      await killAfter(ms, launch(review, options))
      expectRight(await cli(review, options))
      expect(repo.fingerprint()).toEqual(before)
    }
    await expectPruneLeavesNothing()
  },
)

test.each(kinds)("reviews of a %s at once, in one folder and in two, beside a prune, are all right", async (kind) => {
  const one = setUp(kind)
  const other = setUp(kind, one.options.env.XDG_CACHE_HOME)
  const reviews = Promise.all([one, one, other].map(({ options }) => cli(review, options)))
  let running = true
  void reviews.finally(() => (running = false))
  while (running) await ok(["prune", "--cache"], one.options)
  for (const result of await reviews) one.expectRight(result)
  await one.expectPruneLeavesNothing()
})

test.each(kinds)("--watch on a %s follows a burst of saves, and leaves nothing when it is killed", async (kind) => {
  const { repo, edit, options, expectRight, expectPruneLeavesNothing } = setUp(kind)
  const watcher = launch([...review, "--watch"], options)
  onTestFinished(() => void watcher.child.kill())
  let printed = ""
  watcher.child.stdout.on("data", (text) => (printed += text))
  await once(watcher.child.stdout, "data")
  for (const [round, ms] of moments(7).entries()) {
    repo.write(edit(round + 2))
    await setTimeout(ms / 3)
  }
  repo.write(edit(0))
  await eventually(() => printed.trim().split("\n").at(-1)).toContain('"changed":[]')
  expectRight({ code: 1, stdout: printed.split("\n")[0], stderr: "" })

  repo.write(edit(20))
  await killAfter(1500, watcher)
  expectRight(await cli(review, options))
  await expectPruneLeavesNothing()
})
