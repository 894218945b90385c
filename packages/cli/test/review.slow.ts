import { spawnSync } from "node:child_process"
import { once } from "node:events"
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js"
import { expect, onTestFinished, test } from "vitest"
import { bin, cli, launch } from "../../../test/support/cli.ts"
import { scratch } from "../../../test/support/files.ts"
import { ownCache, repository } from "../../../test/support/git.ts"
import { eventually, severalBoots } from "../../../test/support/processes.ts"
import { theme } from "../../../test/support/themes.ts"

/** Each play says so on standard error, which shows what the cache spared. */
const flow = (prompt = '"Hi"') => `import { Effect, defineFlow, Llm } from "opencode-drive"
let plays = 0
export default defineFlow({
  id: "chat",
  title: "Chat",
  generations: [1, 2],
  states: {
    home: { title: "Home", shows: "Ask anything" },
    reply: { title: "Reply", shows: "Simulated Model · ", hides: ["esc interrupt", "•"] },
  },
  run: ({ ui, llm, checkpoint, generation }) =>
    Effect.gen(function* () {
      console.error("playing")
      yield* checkpoint("home")
      yield* llm.queue(Llm.text("It is **ripe**."))
      yield* ui.submit(${prompt})
      if (generation === 2) yield* ui.waitFor("Simulated session")
      yield* checkpoint("reply")
    }),
})`

const flows = scratch({ "chat.ts": flow(), "restless.ts": flow('"Hi " + ++plays') })
const chat = ["--scenarios", join(flows, "chat.ts")]
const env = { XDG_CACHE_HOME: ownCache() }

async function review(cwd, ...args) {
  const { code, stdout, stderr } = await cli(["review", ...args], { cwd, env })
  return { code, stdout, stderr, plays: stderr.match(/^playing$/gm)?.length ?? 0 }
}

const themes = repository({
  "themes/mine.json": theme("#00ff00"),
  "themes/other.json": theme("#0000ff"),
  "themes/schema.json": "{}",
})
themes.commit("Two themes")

test("a theme's change is confirmed on both sides, and nothing is played twice for nothing", severalBoots, async () => {
  themes.write({ "themes/mine.json": theme("#ff0000") })
  const first = await review(themes.root, ...chat, "--report", "report")
  expect(first, first.stderr).toMatchObject({ code: 1, plays: 4 })
  expect(first.stdout).toMatch(/^changed +chat\/reply +\(colour\)\n[^]*1 changed, 0 added, 0 removed, 1 unchanged\./)
  expect(existsSync(join(themes.root, "report/index.html"))).toBe(true)

  const again = await review(join(themes.root, "themes"), ...chat, "--json")
  expect(again).toMatchObject({ code: 1, plays: 0 })
  expect(JSON.parse(again.stdout)).toMatchObject({ after: { theme: "mine" }, changed: [{ address: "chat/reply" }] })

  themes.commit("Make it red")
  expect(await review(themes.root, ...chat)).toMatchObject({ code: 0, plays: 0 })
  expect(await review(themes.root, ...chat, "--fresh")).toMatchObject({ code: 0, plays: 1 })
})

test("over MCP, review gives the text and the pictures", severalBoots, async () => {
  const client = new Client({ name: "test", version: "1" })
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [bin, "mcp"], env: { ...process.env, ...env } }),
  )
  onTestFinished(() => client.close())
  const call = (args) => client.callTool({ name: "review", arguments: args }, undefined, { timeout: 300_000 })
  const { content } = await call({ folder: themes.root, base: "HEAD~1", scenarios: join(flows, "chat.ts") })
  expect(content[0].text).toMatch(/1 changed[^]*chat\/reply/)
  const pictures = content.filter(({ type }) => type === "image")
  expect(pictures.map(({ data }) => atob(data).slice(1, 4))).toEqual(["PNG", "PNG", "PNG"])
  expect(await call({ folder: flows })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("nothing to review") }],
  })
})

test(
  "the GitHub Action compares a pull request's merge with its target, from a clone of one commit",
  severalBoots,
  () => {
    const [clone, temp, root] = [scratch(), scratch(), dirname(dirname(bin))]
    themes.git(["clone", "-q", "--depth=1", `file://${themes.root}`, clone])
    const { status, stderr } = spawnSync("bash", [join(root, "scripts/review-action.sh")], {
      cwd: clone,
      encoding: "utf8",
      env: {
        ...process.env,
        ...env,
        GITHUB_ACTION_PATH: root,
        GITHUB_EVENT_NAME: "pull_request",
        GITHUB_SHA: themes.git(["rev-parse", "HEAD"]),
        GITHUB_STEP_SUMMARY: join(temp, "summary"),
        REVIEW_FOLDER: ".",
        REVIEW_BASE: "",
        REVIEW_FLAGS: `${chat.join("=")}\n`,
        REVIEW_REPORT: join(temp, "report"),
      },
    })
    expect(status, stderr).toBe(1)
    expect(readFileSync(join(temp, "summary"), "utf8")).toMatch(/^[^!]*1 changed[^!]*chat\/reply[^!]*$/)
    expect(existsSync(join(temp, "report/index.html"))).toBe(true)
  },
)

test("--watch reviews each save, outlasts a broken one, and serves the comparison", severalBoots, async () => {
  const browser = scratch({ open: '#!/bin/sh\necho "$1" > "$0.url"' })
  const own = scratch({ "all.ts": 'export { default } from "./chat.ts"', "chat.ts": flow() })
  const { child, done } = launch(["review", "--scenarios", join(own, "all.ts"), "--watch", "--open"], {
    cwd: themes.root,
    env: { ...env, BROWSER: join(browser, "open") },
  })
  onTestFinished(() => done.then(() => {}, child.kill()))
  let said = ""
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (said += text))
  const nextRound = async (changes?) => {
    if (changes) themes.write(changes)
    while (!said.includes("Waiting for a save")) await once(child.stderr, "data")
    const all = said
    said = ""
    return all
  }
  expect(await nextRound()).toContain("The comparison is at")
  await eventually(
    () => existsSync(join(browser, "open.url")) && readFileSync(join(browser, "open.url"), "utf8"),
  ).toMatch(/compare/)
  const url = new URL(readFileSync(join(browser, "open.url"), "utf8"))
  const served = async () => (await (await fetch(new URL("sets/after--mine.json", url))).json()).flows[0].states[1].hash
  const before = await served()
  expect(await nextRound({ "themes/mine.json": "{ oops" })).toContain("mine.json")
  await nextRound({ "themes/mine.json": theme("#00ff00") })
  await eventually(served).not.toBe(before)
  // An edit to a flow counts too, also in a file that the named one imports.
  writeFileSync(join(own, "chat.ts"), flow().replace('id: "chat"', 'id: "Chat"'))
  expect(await nextRound()).toMatch(/all\.ts.*Chat/)
})

test(
  "a theme with no earlier version is compared with the default, and a state that differs from itself is unstable",
  severalBoots,
  async () => {
    const folder = scratch({ "dusk.json": theme("#00ff00") })
    const { code, stdout } = await review(
      folder,
      "--theme",
      "dusk.json",
      "--scenarios",
      join(flows, "restless.ts"),
      "--json",
    )
    expect(code).toBe(1)
    expect(JSON.parse(stdout)).toMatchObject({
      before: { theme: "opencode" },
      after: { theme: "dusk" },
      changed: [{ address: "chat/home" }],
      unstable: [{ address: "chat/reply" }],
      unchanged: [],
    })
  },
)

test("a plugin package is built on each side, and both of its halves are loaded", severalBoots, async () => {
  const toast = (message) =>
    `export default { id: "greeter", setup: (ctx) => void ctx.ui.toast.show({ message: "${message}", duration: 600000 }) }`
  const plugin = repository({
    ".gitignore": "dist",
    "package.json": JSON.stringify({
      name: "@me/opencode-greeter",
      type: "module",
      exports: { ".": "./dist/index.js", "./tui": "./dist/tui.js" },
      scripts: { build: "cp -R src dist" },
    }),
    "src/index.js": 'export default { id: "greeter", setup() {} }',
    "src/tui.js": toast("Good morning"),
  })
  plugin.commit("Greet")
  plugin.write({ "src/tui.js": toast("Good evening") })
  const { code, stdout, stderr } = await review(plugin.root, ...chat, "--json")
  expect(code, stderr).toBe(1)
  expect(JSON.parse(stdout).changed[0].textDiff).toMatch(/^-.*Good morning[^]*^\+.*Good evening/m)
  expect(existsSync(join(plugin.root, "dist"))).toBe(false)
})

test("a project's plugin that is written for v1 is reviewed on v1", severalBoots, async () => {
  const project = repository({ "README.md": "" })
  project.commit("Begin")
  project.write({
    "lib/word.js": 'export const word = "Signed off"',
    ".opencode/plugins/sign.js": `import { word } from "../../lib/word.js"
export const Sign = async () => ({ "experimental.text.complete": async (_, output) => void (output.text += " " + word) })`,
  })
  const { stdout, stderr } = await review(project.root, ...chat, "--json")
  expect(JSON.parse(stdout), stderr).toMatchObject({
    after: { version: "1.19.5" },
    changed: [{ address: "chat/reply", textDiff: expect.stringContaining("It is ripe. Signed off") }],
    unchanged: ["chat/home"],
  })
})

test.each([
  [["nowhere"], "There is no folder"],
  [[flows], "nothing to review"],
  [["--base", "nope"], 'has no revision "nope"'],
  [["--flow", "hmoe"], 'Did you mean "home"?'],
  [["--theme", "missing.json"], "missing.json"],
])("review %j is trouble, with its cause", async (args, message) => {
  expect(await review(themes.root, ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
})
