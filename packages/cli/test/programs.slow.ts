import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { cli, launch, listed, ok, send, start, stopLater, waitFor } from "../../../test/support/cli.ts"
import { scratch } from "../../../test/support/files.ts"
import { allEnd, eventually, family } from "../../../test/support/processes.ts"

const imports = 'import { Effect } from "effect"\nimport { defineScript, Llm, OpenCodeDriver } from "opencode-drive"\n'
const program = (body, options = "{}") =>
  `${imports}export default OpenCodeDriver.use(${options}, ({ ui, llm, artifacts }) => Effect.gen(function* () {\n${body}\n}))\n`
const script = (body, options = "") =>
  `${imports}export default defineScript({ ${options} run: (drive) => Effect.gen(function* () {\n${body}\n}) })\n`
const manual = 'launch: "manual",'
const reply = (text) =>
  `yield* drive.llm.queue(Llm.text("${text}")); yield* drive.ui.submit("Hi"); yield* drive.ui.waitFor("${text}", { timeout: 60000 })`

test("a program imports its own files and packages, all on one copy of Effect", async () => {
  const cwd = scratch({
    "node_modules/effect/package.json": '{"name":"effect","version":"3.0.0","main":"index.js"}',
    "node_modules/effect/index.js": 'throw new Error("the wrong effect")',
    "node_modules/words/package.json": '{"name":"words","type":"module","main":"index.js"}',
    "node_modules/words/index.js": 'export { succeed } from "effect/Effect"',
    "node_modules/words/index.d.ts": 'export { succeed } from "effect/Effect"',
    "lib/reply.ts":
      'import data from "./data.json"\nexport enum Mood { Glad }\nexport const reply = data.reply\nexport const here = import.meta.url',
    "lib/data.json": '\ufeff{"reply": "From JSON."}',
    "a folder/drive.ts": `import { here, reply } from "../lib/reply"
import { succeed } from "words"
import { Effect as Ours } from "opencode-drive"
import { text } from "opencode-drive/llm"
import { frameText } from "opencode-drive/frame"
import { FetchHttpClient } from "effect/http"
${imports}export default OpenCodeDriver.use(({ ui, llm, opencode }) => Effect.gen(function* () {
  yield* llm.queue(text(reply))
  yield* ui.submit("Hi")
  yield* ui.waitFor(reply, { timeout: 60000 })
  const { version } = yield* opencode.server.info()
  const shown = frameText(yield* ui.capture()).includes(reply)
  console.log(succeed === Effect.succeed, Ours.gen === Effect.gen, "layer" in FetchHttpClient, shown, here.endsWith("lib/reply.ts"), version)
}))`.replaceAll("\n", "\r\n"),
  })
  const { code, stdout, stderr } = await cli(["run", "--trace", "a folder/drive.ts"], { cwd })
  expect([code, stdout], stderr).toEqual([0, "true true true true true 2.2.5\n"])
  expect(readFileSync(/^Trace: (.*)/m.exec(stderr)[1], "utf8")).toContain('"file":"a folder/drive.ts"')
  expect(readdirSync(cwd).toSorted()).toEqual(["a folder", "lib", "node_modules"])
})

test("a failure gives the message, the user's line, the screen and a kept folder", async () => {
  const body =
    'yield* ui.submit("Anyone?")\nyield* llm.send(Llm.text("Only me."))\nyield* ui.settle()\nyield* ui.waitFor("someone else", { timeout: 10 })'
  const { code, stderr } = await cli(["run", "drive.ts"], { cwd: scratch({ "drive.ts": program(body) }) })
  expect(code).toBe(1)
  expect(stderr).toMatch(
    /UiWaitTimeoutError: Waited 10 ms for "someone else"[\s\S]*Only me\.[\s\S]*\n {2}at drive\.ts:7:\d+\n$/,
  )
  const folder = /failed run: (.*)/.exec(stderr)[1]
  expect(readdirSync(folder)).toEqual(expect.arrayContaining(["trace.html", "main.png", "server.log", "opencode.log"]))
  expect(readFileSync(join(folder, "model-requests.jsonl"), "utf8")).toContain("Anyone?")
})

test("run and check refuse what does not type-check, before any of it runs", async () => {
  const cwd = scratch({
    "wrong.ts": `console.log("ran")\n${program("yield* ui.submit(5)")}`,
    "scoped.ts": `${imports}export default OpenCodeDriver.make()`,
    "nothing.ts": "export const x = 1",
    "promise.ts": `${imports}export default defineScript({ run: async ({ ui }) => { await ui.submit("Hi") } })`,
    "script.ts": script("yield* drive.ui.enter()"),
    "unrun.ts": `import "./steps.ts"\n${program('ui.submit("Hi")\nconst later = ui.enter()\nEffect.runFork(later)')}`,
    "steps.ts": `${imports}export const open = async (ui: import("opencode-drive").Ui) => await ui.press("a")
export const tap = async <T>(get: () => T) => { get(); await get(); Effect.runSyncExit(Effect.void) }`,
  })
  const refused = async (...args) => {
    const { code, stdout, stderr } = await cli(args, { cwd })
    expect([code, stdout]).toEqual([1, ""])
    return stderr
  }
  expect(await refused("run", "wrong.ts")).toMatch(/^wrong\.ts:5:18: error TS2345/)
  expect((await refused("check", "unrun.ts")).match(/^.*(dropped|awaited)/gm)).toEqual([
    "steps.ts:3:70: error: This Effect is awaited",
    "unrun.ts:5:1: error: This Effect is dropped",
  ])
  expect(await refused("check", "scoped.ts")).toContain("Effect.scoped")
  expect(await refused("run", "nothing.ts")).toContain("default export")
  expect(await refused("check", "promise.ts")).toContain("no Promise API")
  expect(await refused("run", "script.ts")).toContain("start --name NAME --script")
  for (const args of [[], ["absent.ts"], ["wrong.ts", "--", "x"], ["wrong.ts", "--command.ui.text"]])
    expect((await cli(["run", ...args], { cwd })).code).toBe(2)
})

test.each(["SIGINT", "SIGTERM", "prune"])("%s ends a run through its finalizers", async (how) => {
  const body = `const { writeFileSync } = process.getBuiltinModule("node:fs")
yield* Effect.addFinalizer(() => Effect.sync(() => console.log("finalized")))
writeFileSync("up", artifacts)
yield* Effect.never`
  const cwd = scratch({
    "drive.ts": program(body, how === "SIGINT" ? "{}" : "{ tui: false }").replace("ui, llm, ", ""),
  })
  const { child, done } = launch(["run", "drive.ts"], { cwd })
  await eventually(() => existsSync(join(cwd, "up"))).toBe(true)
  const processes = family(child.pid)
  if (how === "prune") await ok(["prune", "--force"])
  else child.kill(how)
  expect(await done).toMatchObject({ code: { SIGINT: 130, SIGTERM: 143, prune: 1 }[how], stdout: "finalized\n" })
  await allEnd(processes)
  expect(existsSync(readFileSync(join(cwd, "up"), "utf8"))).toBe(false)
})

test("a script, which is not type-checked, fails on an operation that it awaits or drops", async () => {
  for (const [step, fix] of [
    ['drive.fs.writeFile("a", "")', "Put yield* before it"],
    ['yield* Effect.promise(async () => await drive.fs.readFile("a"))', "await does not run it"],
  ]) {
    stopLater("unrun")
    const cwd = scratch({ "s.ts": script(step, manual) })
    const { code, stderr } = await cli(["start", "--name", "unrun", "--script", "s.ts"], { cwd })
    expect([code, stderr]).toEqual([1, expect.stringMatching(/s\.ts:4:\d+ was never run/)])
    expect(stderr).toContain(fix)
    await cli(["stop", "--name", "unrun"])
  }
})

test("script init writes a script that checks and runs, and never overwrites", async () => {
  const cwd = scratch()
  const path = await ok(["script", "init", "new/drive.ts"], { cwd })
  await ok(["check", path])
  await start("starter", ["--script", path])
  expect(await send("starter", ["ui.matches", { text: "one greeting" }])).toEqual([true])
  writeFileSync(path, "mine")
  expect((await cli(["script", "init", path])).code).toBe(1)
  expect(readFileSync(path, "utf8")).toBe("mine")
})

test("restart runs the script as it is now, and neither a failure nor a crash ends the instance", async () => {
  const path = join(scratch({ "drive.ts": "export default 1 +" }), "drive.ts")
  const restart = (text) => {
    writeFileSync(path, text)
    return cli(["restart", "--name", "edit"])
  }
  expect((await cli(["start", "--name", "edit", "--script", path])).stderr).toMatch(/drive\.ts:1:\d+: /)
  writeFileSync(path, script("", "viewport: { cols: 80, rows: 24 },"))
  expect((await cli(["start", "--name", "edit", "--script", path])).stderr).toContain(
    "options.viewport is not an option",
  )
  expect(await listed("edit")).toBeUndefined()

  writeFileSync(
    path,
    script(`${reply("First.")}; yield* drive.fs.writeFile("left-over", "")`, "project: { git: true },"),
  )
  const { pid, artifacts } = await start("edit", ["--script", path])
  const edited = script(
    `${reply("Second.")}; console.log("said"); return yield* Effect.never`,
    "project: { git: true },",
  )
  expect(await restart(edited)).toMatchObject({ code: 0, stdout: "said\n" })
  expect(await send("edit", ["ui.matches", { text: "First." }], waitFor("Second."))).toEqual([false, null])
  expect(existsSync(join(artifacts, "files/left-over"))).toBe(false)

  expect(await restart(script('yield* drive.llm.queue(Llm.text("Spare."))', manual))).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/never used:\n {2}Llm\.text\("Spare\."\)[\s\S]*drive\.ts:4:/),
  })
  expect(await listed("edit")).toMatchObject({ status: "failed", pid })
  const processes = family(pid).slice(1)
  expect((await restart(script("process.exit(9)", manual))).stderr).toContain("exit code 9")
  expect(await listed("edit")).toMatchObject({ status: "failed", pid })
  await ok(["stop", "--name", "edit"])
  await allEnd(processes)
})

test("start and restart let go of a script that loops or sleeps for good, but not of one that only races such a wait", async () => {
  const path = join(scratch(), "drive.ts")
  const run = (verb, body) => {
    writeFileSync(path, script(body, manual))
    return cli([verb, "--name", "endless", ...(verb === "start" ? ["--script", path] : [])])
  }
  stopLater("endless")
  for (const [verb, body, said] of [
    ["start", "yield* Effect.forever(Effect.sleep(10))", "come to Effect.forever"],
    ["restart", "yield* Effect.sleep(10).pipe(Effect.forever)", "come to Effect.forever"],
    ["restart", 'yield* Effect.sleep("1 hour")', "come to a sleep of 1h"],
  ])
    expect(await run(verb, body)).toMatchObject({ code: 0, stderr: expect.stringContaining(said) })
  expect(await run("restart", "yield* Effect.timeout(Effect.never, 100)")).toMatchObject({ code: 1 })
})

test("a manual script relaunches its server, and with a database file finds its session again", async () => {
  const body = `const { server, tuis, llm, opencode } = drive
const early = yield* Effect.flip(tuis.launch("alice"))
yield* server.launch()
const twice = yield* Effect.flip(server.launch())
const alice = yield* tuis.launch("alice", { recording: true })
yield* llm.queue(Llm.text("Before."))
yield* alice.ui.submit("Remember")
yield* alice.ui.settle()
yield* server.kill()
yield* server.launch()
yield* alice.close()
yield* tuis.launch("alice")
console.log(drive.ui, early._tag, twice._tag, (yield* opencode.session.list()).data.length)`
  const cwd = scratch({ "drive.ts": script(body, 'launch: "manual", keepArtifacts: true,') })
  stopLater("manual")
  const printed = await ok(["start", "--name", "manual", "--script", "drive.ts"], {
    cwd,
    env: { OPENCODE_DRIVE_DB: "restart.sqlite" },
  })
  expect(printed).toMatch(/^null LifecycleError LifecycleError 1\n\S+alice\.mp4$/)
  expect(await ok(["send", "--name", "manual", "--tui", "alice", "--command.ui.text"])).toContain("Simulated Model")
  const { artifacts } = await listed("manual")
  await ok(["stop", "--name", "manual"])
  expect(existsSync(join(artifacts, ".local/share/opencode/restart.sqlite"))).toBe(true)
})

test("a script that fails, crashes or sticks still gives its video, and prepared files survive a failed start", async () => {
  const path = join(
    scratch({ "drive.ts": script("", 'project: { files: { extra: "" } }, tuiConfig: { theme: "none" },') }),
    "drive.ts",
  )
  const files = join(await ok(["init", "--name", "rough"]), "files")
  expect((await cli(["start", "--name", "rough", "--script", path])).stderr).toContain("Unknown theme")
  expect(readdirSync(files)).toEqual([])
  writeFileSync(join(files, "added-since"), "")

  const recorded = (body) => writeFileSync(path, script(body, "tui: { recording: true },"))
  recorded(
    'yield* Effect.addFinalizer(() => Effect.ignore(Effect.map(drive.ui.matches("Ask"), console.log))); yield* Effect.fail("no")',
  )
  stopLater("rough")
  expect(await cli(["start", "--name", "rough", "--script", path])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^true\n\S+main\.mp4\n$/),
  })
  expect(existsSync(join(files, "added-since"))).toBe(true)

  recorded('yield* drive.ui.type("x"); yield* drive.fs.writeFile("stuck", ""); while (true) {}')
  const cutShort = cli(["restart", "--name", "rough"])
  await eventually(() => existsSync(join(files, "stuck"))).toBe(true)
  recorded('yield* drive.ui.type("x"); process.exit(9)')
  expect((await cli(["restart", "--name", "rough"])).stderr).toContain("exit code 9")
  expect((await cutShort).stderr).toContain("restarted before its script ended")
  expect(await ok(["stop", "--name", "rough"])).toMatch(/main\.mp4\n.*main-2\.mp4\n.*main-3\.mp4$/)
})
