import { execFileSync } from "node:child_process"
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { defaultViewport } from "@drive/frame"
import { openTerminal } from "@drive/terminal"
import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import { bin, cli, flags, listed, ok, send, start, waitFor } from "../../../test/support/cli.ts"
import { scratch } from "../../../test/support/files.ts"
import { allEnd, eventually, family } from "../../../test/support/processes.ts"

/** A command that leaves its group and its session, and loses its parent. */
const detach = `const child = child_process.spawn("sleep", ["600"], { detached: true, stdio: "ignore" }); child.unref(); child.pid + ""`
const stray = `node -p '${detach}' > stray`

/** Has the model start a command that never ends and one that it leaves behind, and gives every process. */
async function busy({ name, pid, artifacts }) {
  const calls = [stray, "echo started-$((1 + 1)); sleep 600"]
  const queued = calls.map((command) => [
    "llm.queue",
    { outputs: [{ type: "toolCall", name: "shell", input: { command } }] },
  ])
  await send(name, ...queued, ["ui.submit", { text: "Go" }], waitFor("started-2"))
  return [...family(pid), Number(readFileSync(join(artifacts, "files/stray"), "utf8"))]
}

const child = (pid, pattern) =>
  family(pid).find((each) =>
    pattern.test(execFileSync("ps", ["-o", "command=", "-p", String(each)], { encoding: "utf8" })),
  )

test("stop ends every process, removes the artifacts and keeps the media", async () => {
  const outside = scratch({ precious: "kept" })
  const instance = await start("plain")
  symlinkSync(outside, join(instance.artifacts, "files/link"))
  const [picture] = await send("plain", "ui.screenshot")
  const processes = await busy(instance)
  expect(await cli(["stop", "--name", "plain"], { cwd: "/" })).toEqual({ code: 0, stdout: "", stderr: "" })
  expect(await listed("plain")).toBeUndefined()
  expect([instance.artifacts, picture, join(outside, "precious")].map((path) => existsSync(path))).toEqual([
    false,
    true,
    true,
  ])
  await allEnd(processes)
})

test("after SIGKILL of the supervisor no process survives, the name is free, and the recording still exports", async () => {
  const instance = await start("killed", ["--record"])
  const [picture] = await send("killed", "ui.screenshot")
  const processes = await busy(instance)
  process.kill(instance.pid, "SIGKILL")
  await allEnd(processes)
  expect(await listed("killed")).toBeUndefined()
  expect((await cli(["send", "--name", "killed", "--command.ui.text"])).code).toBe(3)
  const still = await ok(["render", join(dirname(picture), "main.jsonl"), "-o", "last.txt"])
  expect(readFileSync(still, "utf8")).toContain("started-2")

  const again = await start("killed")
  expect(again.artifacts).not.toBe(instance.artifacts)
  expect(await ok(["prune"])).toBe(instance.artifacts)
  expect(existsSync(again.artifacts)).toBe(true)
})

test("a server or a TUI that dies is reported, and restart mends it", async () => {
  const instance = await start("frail")
  const processes = await busy(instance)
  const server = child(instance.pid, /opencode serve/)
  const waiting = cli(["send", "--name", "frail", ...flags(["ui.waitFor", { text: "never", timeout: 3_600_000 }])])
  process.kill(server, "SIGKILL")
  expect(await waiting).toMatchObject({ code: 1, stderr: expect.stringContaining("server ended with signal SIGKILL") })
  expect(await listed("frail")).toMatchObject({ status: "failed", error: expect.stringContaining("SIGKILL") })

  await ok(["restart", "--name", "frail"])
  expect(await listed("frail")).toMatchObject({ status: "ready", pid: instance.pid })
  process.kill(child(instance.pid, /opencode --server/), "SIGKILL")
  await eventually(async () => (await listed("frail")).status).toBe("failed")
  expect((await cli(["send", "--name", "frail", "--command.ui.enter"])).stderr).toMatch(
    /TUI "main" ended with signal SIGKILL[\s\S]*Ask anything/,
  )
  await ok(["stop", "--name", "frail"])
  await allEnd(processes)
})

test("prune spares what is active in any home unless forced, media unless asked, and the user's own files", async () => {
  const media = scratch({ "holiday.png": "mine" })
  const options = { env: { OPENCODE_DRIVE_HOME: scratch(), OPENCODE_DRIVE_MEDIA_DIR: media } }
  const [idle, other] = [await ok(["init", "--name", "idle"], options), await ok(["init", "--name", "other"], options)]
  const active = await start("active", [], options)
  const picture = await ok(["send", "--name", "active", "--command.ui.screenshot"], options)
  mkdirSync(join(dirname(idle), "not-a-run"))
  const ownLogs = ["app.log", "2024-01.log"].map((name) => join(options.env.OPENCODE_DRIVE_HOME, "logs", name))
  for (const log of ownLogs) writeFileSync(log, "mine")
  expect(await ok(["prune", "--media"], { env: { ...options.env, OPENCODE_DRIVE_HOME: scratch() } })).toBe("")

  expect(await ok(["prune", "--name", "idle"], options)).toBe(idle)
  expect((await cli(["prune", "--name", "active"], options)).stderr).toContain("add --force")
  expect(await ok(["prune", "--media"], options)).toBe(other)
  const processes = family(active.pid)
  await ok(["prune", "--force"], options)
  await allEnd(processes)
  expect([active.artifacts, picture].map((path) => existsSync(path))).toEqual([false, true])
  expect(await ok(["prune", "--media"], options)).toBe(dirname(picture))
  const usersOwn = [join(media, "holiday.png"), join(dirname(idle), "not-a-run"), ...ownLogs]
  expect(usersOwn.filter((path) => !existsSync(path))).toEqual([])
})

test("prune goes on past what it cannot remove, and no empty root stays in the temporary folder", async () => {
  // With a repository above Drive's home, artifacts go to the temporary folder.
  const home = join(scratch({ ".git": "" }), "home")
  const options = { env: { OPENCODE_DRIVE_HOME: home, TMPDIR: scratch() } }
  const roots = () => readdirSync(options.env.TMPDIR).filter((name) => name.startsWith("opencode-drive-"))
  const artifacts = await ok(["init", "--name", "later"], options)
  expect(roots()).toHaveLength(1)
  writeFileSync(join(home, "instances/broken.json"), "{}")
  const { code, stdout, stderr } = await cli(["prune"], options)
  expect([code, stdout, stderr]).toEqual([1, `${artifacts}\n`, expect.stringContaining("broken.json")])
  expect(roots()).toEqual([])

  const script = join(scratch({ "s.ts": "export default 1" }), "s.ts")
  expect((await cli(["start", "--name", "brief", "--script", script], options)).stderr).toContain("not a script")
  await eventually(roots).toEqual([])
})

test("a visible instance runs in the caller's terminal, needs no name, records, and ends with its TUI", () =>
  Effect.gen(function* () {
    const viewport = { cols: 90, rows: 30 }
    const terminal = yield* openTerminal([process.execPath, bin, "start", "--visible", "--record"], {
      cwd: "/",
      env: process.env,
      viewport,
    })
    const shows = (text) => terminal.until(() => terminal.screen.text().includes(text) || undefined)
    const screen = () => Effect.promise(() => ok(["send", "--command.ui.text"]))
    yield* shows("Ask anything")
    yield* terminal.write("by hand")
    yield* shows("by hand")
    expect(yield* screen()).toBe(terminal.screen.text().trim())

    yield* Effect.promise(() => ok(["restart"]))
    yield* Effect.promise(() => ok(["send", ...flags(["ui.type", { text: "from afar" }])]))
    yield* shows("from afar")
    yield* terminal.resize(defaultViewport)
    yield* Effect.promise(() =>
      eventually(async () => JSON.parse(await ok(["send", "--command.ui.capture"])).cols).toBe(100),
    )

    const processes = family(terminal.pid)
    yield* terminal.write("\x03")
    yield* shows("Ask anything")
    yield* terminal.write("\x03")
    expect((yield* terminal.exit).code).toBe(0)
    yield* Effect.promise(() => allEnd(processes))
    expect(terminal.screen.text().replaceAll("\n", "")).toMatch(/^\S+main\.mp4\S+main-2\.mp4$/)
  }).pipe(Effect.scoped, Effect.runPromise))
