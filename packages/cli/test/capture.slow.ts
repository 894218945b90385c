import { execFileSync } from "node:child_process"
import { once } from "node:events"
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import sharp from "sharp"
import { beforeAll, expect, test } from "vitest"
import { cli, launch, ok, send, stopLater } from "../../../test/support/cli.ts"
import { scratch } from "../../../test/support/files.ts"
import { theme } from "../../../test/support/themes.ts"

/** A user's flows, in a folder with nothing installed. Variables stand in for the changes of a branch. */
const flows = `import { Effect } from "effect"
import { defineFlow, Llm } from "opencode-drive"

const { WORD = "apples", BREAK, HANG } = process.env

export default [
  defineFlow({
    id: "reply",
    title: "A reply",
    tags: ["chat"],
    states: {
      home: { title: "Home", shows: "Ask anything" },
      done: { title: "Done <b>", tags: ["success"], shows: "are ripe", hides: ["esc interrupt", "•"] },
    },
    run: ({ ui, llm, checkpoint }) =>
      Effect.gen(function* () {
        yield* checkpoint("home")
        if (HANG) yield* Effect.andThen(Effect.sync(() => console.error("hanging")), Effect.never)
        yield* llm.queue(Llm.text(\`The \${WORD} are **ripe**.\`))
        yield* ui.submit("Hi")
        yield* ui.waitFor("Simulated session")
        yield* checkpoint("done")
      }),
  }),
  defineFlow({
    id: "typing",
    title: "Typing",
    generations: [1, 2],
    states: { typed: { title: "Typed", shows: "hello" } },
    run: ({ ui, checkpoint }) =>
      Effect.andThen(ui.type("hello"), BREAK ? ui.waitFor("goodbye", { timeout: 1 }) : checkpoint("typed")),
  }),
]
`

const cwd = scratch({
  "flows.ts": flows,
  "a/mine.json": theme("#00ff00"),
  "b/mine.json": theme("#ff0000"),
  "empty.json": "",
  "v2.json": '{"base":{}}',
  "broken.json": '{"theme":{"text":"nope"}}',
})
const scenarios = ["--scenarios", "flows.ts"]
const capture = (args, env = {}) => cli(["capture", ...scenarios, ...args], { cwd, env })
const manifest = (out, id = "2.2.5--opencode") => JSON.parse(readFileSync(join(cwd, out, id, "manifest.json"), "utf8"))
const diff = async (...args) => {
  const { code, stdout, stderr } = await cli(["diff", "--json", ...args], { cwd })
  return { code, ...JSON.parse(stdout || JSON.stringify({ stderr })) }
}
const base = "captures/2.2.5--opencode"

let first
beforeAll(async () => {
  first = await capture(["--theme", "opencode", "--theme", "a/mine.json"])
})

test("capture writes a set for each theme, with frames, pictures and a manifest", async () => {
  expect(first.code, first.stderr).toBe(0)
  expect(first.stdout).toBe(`${join(cwd, base)}\n${join(cwd, "captures/2.2.5--mine")}\n`)
  expect(first.stderr).toMatch(/✓ \d\/4 reply on 2.2.5 in mine: 2 states/)
  const {
    format,
    flows: [reply],
  } = manifest("captures")
  expect(format).toBe("opencode-drive-capture-set-v1")
  expect(reply.states[1]).toMatchObject({
    address: "reply/done",
    tags: ["chat", "success"],
    normalized: [{ name: "duration" }],
  })
  expect(await sharp(join(cwd, base, reply.states[1].png)).metadata()).toMatchObject({ width: 1180, height: 680 })
})

test("one word and one colour are both caught, and told apart", async () => {
  cpSync(join(cwd, "captures/2.2.5--mine"), join(cwd, "colour/2.2.5--mine"), { recursive: true })
  const [, recoloured] = await Promise.all([
    capture(["--flow", "reply", "--out", "word"], { WORD: "apricots" }),
    capture(["--flow", "reply", "--out", "colour", "--theme", "b/mine.json"]),
  ])
  const word = await diff(base, "word/2.2.5--opencode")
  expect(word).toMatchObject({
    code: 1,
    unchanged: ["reply/home"],
    removed: [],
    skipped: ["typing"],
    changed: [{ address: "reply/done" }],
  })
  expect(word.changed[0].kinds).toContain("text")
  expect(word.changed[0].textDiff).toMatch(/^- +The apples are ripe.\n\+ +The apricots are ripe.$/m)
  expect(Object.values(word.changed[0].pictures).map((path) => existsSync(path))).toEqual([true, true, true])
  const summary = readFileSync(word.summary, "utf8")
  expect(summary).toContain("![difference](reply/done.difference.png)")
  expect(summary).toContain(String.raw`Done \<b\>`)

  // The theme file has changed, so its earlier set is kept, and the flow that was left out is stale.
  expect(recoloured.stderr).toContain("Stale in 2.2.5--mine, until they are captured again: typing")
  const colour = await diff("--out", "colour")
  expect(colour).toMatchObject({
    before: { id: "2.2.5--mine.earlier" },
    unchanged: ["reply/home"],
    stale: { length: 1 },
  })
  expect(colour).toMatchObject({ code: 1, changed: [{ address: "reply/done", kinds: ["color"], textDiff: "" }] })
  expect(new Set(colour.changed[0].cells.map(({ y }) => y)).size).toBe(1)
})

test("a flow that fails is recorded with its last screen, and the others go on, with video", async () => {
  const { code, stderr } = await capture(["--out", "failed", "--video"], { BREAK: "1" })
  expect(code).toBe(1)
  expect(stderr).toContain('typing failed on 2.2.5 in opencode: Waited 1 ms for "goodbye"')
  expect(readFileSync(/^Trace of the failed flow typing: (.*)/m.exec(stderr)[1], "utf8")).toContain("goodbye")
  const [reply, { error }] = manifest("failed").flows
  expect(error.state).toBe("typed")
  expect(readFileSync(join(cwd, "failed/2.2.5--opencode", error.screen.frame), "utf8")).toContain("hello")
  expect(readFileSync(join(cwd, "failed/2.2.5--opencode", reply.video), "latin1").slice(4, 8)).toBe("ftyp")
  expect(await diff(base, "failed/2.2.5--opencode")).toMatchObject({
    code: 2,
    changed: [],
    unreached: ["typing/typed"],
    after: { failures: [{ flow: "typing" }] },
  })
  // A flow that fails in both sets is no proof that they are alike.
  expect(await diff("2.2.5", "2.2.5", "--out", "failed")).toMatchObject({ code: 2, changed: [], removed: [] })
  const video = join(cwd, "failed/2.2.5--opencode", reply.video)
  const opening = execFileSync("ffmpeg", ["-v", "error", "-i", video, "-frames:v", "1", "-f", "apng", "-"])
  const middle = await sharp(opening).extract({ left: 0, top: 100, width: 1180, height: 400 }).toBuffer()
  expect((await sharp(middle).stats()).channels[0].max, "the video opens on a blank screen").toBeGreaterThan(200)
})

test("a flow goes on past text that was reworded, and a video that fails costs it nothing", async () => {
  writeFileSync(
    join(cwd, "reworded.ts"),
    flows.replace("Ask anything", "Ask me").replace('ui.submit("Hi")', 'ui.waitFor("Hm"); yield* ui.submit("Hi")'),
  )
  const ffmpeg = join(scratch({ ffmpeg: "#!/bin/sh\nexit 1" }), "ffmpeg")
  const { code, stderr } = await cli(
    ["capture", "--scenarios", "reworded.ts", "--flow", "reply", "--out", "reworded", "--video"],
    {
      cwd,
      env: { OPENCODE_DRIVE_FFMPEG: ffmpeg },
    },
  )
  expect(code).toBe(1)
  expect(stderr).toMatch(/reply\/home on .* waited in vain for "Ask me"[^]*has no video: [^]*Its timeline is/)
  expect(manifest("reworded").flows[0].states.map(({ unexpected }) => unexpected)).toEqual(['"Ask me"', '"Hm"'])
  expect(await diff(base, "reworded/2.2.5--opencode")).toMatchObject({
    code: 0,
    unchanged: ["reply/home", "reply/done"],
  })
})

test("OpenCode's flows are the default, and a user's can be added to them", async () => {
  const addresses = (await ok(["states", "--add", "flows.ts"], { cwd })).split("\n")
  expect([addresses[0], addresses.at(-1)]).toEqual(["home/home", "typing/typed"])
  const twice = await cli(["states", ...scenarios, "--add", "flows.ts"], { cwd })
  expect(twice).toMatchObject({ code: 1, stderr: expect.stringContaining('Two flows are called "reply"') })
})

test("shards merge into the set that one capture gives, and a killed capture loses nothing", async () => {
  await Promise.all([1, 2].map((index) => capture(["--shard", `${index}/2`, "--out", `shard-${index}`])))
  expect(await diff("shard-1/2.2.5--opencode", "shard-2/2.2.5--opencode")).toMatchObject({ code: 2, unchanged: [] })
  const half = await cli(["merge", "shard-2", "--out", "merged"], { cwd })
  expect(half).toMatchObject({ code: 1, stderr: expect.stringContaining("still lacks: reply") })
  await ok(["merge", "shard-1", "--out", "merged"], { cwd })
  const whole = manifest("merged")
  expect(whole.flows).toEqual(manifest("captures").flows)

  const { child, done } = launch(["capture", ...scenarios, "--out", "merged"], { cwd, env: { HANG: "1" } })
  let said = ""
  child.stderr.on("data", (text) => (said += text))
  while (!(said.includes("hanging") && said.includes("typing"))) await once(child.stderr, "data")
  child.kill("SIGKILL")
  await done
  expect(manifest("merged")).toEqual(whole)

  // As after a kill between the two renames that replace a set.
  renameSync(join(cwd, "merged/2.2.5--opencode"), join(cwd, "merged/2.2.5--opencode~replaced"))
  expect(await diff(base, "2.2.5", "--out", "merged")).toMatchObject({ code: 0, unchanged: { length: 3 } })
  await ok(["merge", "shard-1", "--out", "merged"], { cwd })
  expect(manifest("merged").flows).toEqual(whole.flows)
  expect(readdirSync(join(cwd, "merged/.drafts"))).toEqual([])
})

test("a revision's name means the commit that it was last captured at, and a set's paths stay inside", async () => {
  const write = (id, time, capturedAt, changes = {}) => {
    const revision = { name: "HEAD", commit: id, subject: "", time }
    const set = { ...manifest("captures"), id, source: id, revision, capturedAt, ...changes }
    cpSync(join(cwd, base), join(cwd, "moved", id), { recursive: true })
    writeFileSync(join(cwd, "moved", id, "manifest.json"), JSON.stringify(set))
  }
  write("newer", "2026-02-01", "2026-03-01")
  write("older", "2026-01-01", "2026-03-02")
  expect(await diff("newer", "HEAD", "--out", "moved")).toMatchObject({ code: 0, after: { id: "older" } })
  const [flow] = manifest("captures").flows
  write("older", "", "", { flows: [{ ...flow, states: [{ ...flow.states[0], address: "../../up" }] }] })
  expect(await diff("--out", "moved")).toMatchObject({ code: 2, stderr: expect.stringContaining("address") })
})

test("reproduce --keep leaves a live instance at the state, and writes the captured frame", async () => {
  stopLater("kept")
  await ok(["reproduce", "reply/done", ...scenarios, "--keep", "kept", "--theme", "a/mine.json", "-o", "done.json"], {
    cwd,
  })
  expect(readFileSync(join(cwd, "done.json"), "utf8")).toBe(
    readFileSync(join(cwd, "captures/2.2.5--mine/reply/done.frame.json"), "utf8"),
  )
  const [, text] = await send("kept", ["ui.type", { text: "And pears?" }], "ui.text")
  expect(text).toMatch(/apples are ripe[^]*And pears\?/)
})

test.each([
  [["reproduce", "reply/dnoe", ...scenarios, "-o", "x.json"], 1, 'Did you mean "reply/done"?'],
  [["reproduce", "typed", ...scenarios, "-o", "x.json"], 1, 'Did you mean "typing/typed"?'],
  [["reproduce", "reply/done", ...scenarios], 2, "--output FILE"],
  [["capture", ...scenarios, "--flow", "tiping"], 1, 'Did you mean "typing"?'],
  [["capture", ...scenarios, "--theme", "dracla"], 1, 'Did you mean "dracula"?'],
  [["capture", ...scenarios, "--theme", "broken.json"], 1, "Failed to load theme"],
  [["capture", ...scenarios, "--theme", "empty.json"], 1, "empty.json is not a theme"],
  [["capture", ...scenarios, "--theme", "v2.json", "--opencode", "1.19.5"], 1, "is in v2's format"],
  [["capture", ...scenarios, "--theme", "a/mine.json", "--theme", "b/mine.json"], 1, 'Two themes are called "mine"'],
  [["capture", ...scenarios, "--revision", "HEAD"], 1, "needs --opencode with the folder of a checkout"],
  [["capture", ...scenarios, "--shard", "3/2"], 2, "Give I/N"],
  [["capture", ...scenarios, "--opencode", "1.19.5", "--flow", "reply"], 1, "None of these flows fits 1.19.5"],
  [["diff", "2.2.5", "2.2.6"], 2, 'no set "2.2.6"'],
  [["diff", "--out", "nowhere"], 2, "needs two sets"],
])("%j is refused with its cause", async (args, code, message) => {
  expect(await cli(args, { cwd })).toMatchObject({ code, stderr: expect.stringContaining(message) })
})

test("a flow is held to its declaration", async () => {
  const states = 'states: { a: { title: "A", shows: "Ask" }, b: { title: "B", shows: "Ask" } }'
  const write = (flow) =>
    writeFileSync(
      join(cwd, "odd.ts"),
      `import { defineFlow } from "opencode-drive"\nexport default defineFlow({ title: "Odd", ${flow} })`,
    )
  write(`id: "../odd", ${states}, run() {}`)
  expect((await cli(["states", "--scenarios", "odd.ts"], { cwd })).stderr).toContain('"../odd" cannot be an id')
  write(`id: "odd", tags: "chat", ${states}, run() {}`)
  expect((await cli(["states", "--scenarios", "odd.ts"], { cwd })).stderr).toMatch(/In the flow "odd": .*tags/)
  write(`id: "odd", ${states}, run: ({ checkpoint }) => checkpoint("b")`)
  const { stderr } = await cli(["reproduce", "odd/b", "--scenarios", "odd.ts", "-o", "x.json"], { cwd })
  expect(stderr).toContain('"a" is next in its states')
})
