import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { openTerminal } from "@drive/terminal"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { expect, onTestFinished, test } from "vitest"
import { bin, cli, flags, listed, ok, send, start, waitFor } from "../../../test/support/cli.ts"
import { scratch } from "../../../test/support/files.ts"
import { eventually, family, living, severalBoots } from "../../../test/support/processes.ts"

/** A shell that runs `attach`, says how that left the terminal, and then echoes a line. */
const session = `echo "Before attach"; modes=$(stty -g); "$@"; echo "Exit $?"
[ "$(stty -g)" = "$modes" ] && echo "Same modes"; read line; echo "Read $line"; read line`

const attach = (args, viewport?) => inTerminal(["attach", ...args], viewport)

async function inTerminal(args, viewport = { cols: 100, rows: 40 }) {
  const scope = Scope.makeUnsafe()
  onTestFinished(() => Effect.runPromise(Scope.close(scope, Exit.void)))
  let bytes = ""
  const terminal = await openTerminal(["/bin/sh", "-c", session, "sh", process.execPath, bin, ...args], {
    cwd: scratch(),
    env: process.env,
    viewport,
    recorders: [{ output: (data) => (bytes += data), resize: () => {} }],
  }).pipe(Scope.provide(scope), Effect.runPromise)
  const text = () => terminal.screen.text()
  return {
    text,
    bytes: () => bytes,
    pid: () => family(terminal.pid)[1],
    shows: (wanted) => eventually(text).toContain(wanted),
    type: (keys) => Effect.runPromise(terminal.write(keys)),
    resize: (size) => Effect.runPromise(terminal.resize(size)),
  }
}

async function expectRestored(viewer, code = 0) {
  await viewer.shows(`Before attach\nExit ${code}\nSame modes`)
  await viewer.type("a line\r")
  await viewer.shows("a line\nRead a line")
  const modes = new Map()
  for (const [, list, state] of viewer.bytes().matchAll(/\[\?([\d;]+)([hl])/g))
    for (const mode of list.split(";")) modes.set(mode, state)
  // Only wrapping and the cursor are left on.
  expect(new Set([...modes.keys()].filter((mode) => modes.get(mode) === "h"))).toEqual(new Set(["7", "25"]))
}

const screenOf = async (name) => (await send(name, "ui.text"))[0]

test("several people watch or type, a stalled one holds nothing up, and each leaves a working terminal", async () => {
  await start("shared")
  const [watcher, typist, stalled] = await Promise.all(
    [[], ["--interactive"], []].map((args) => attach(["--name", "shared", ...args])),
  )
  for (const viewer of [watcher, typist, stalled]) await viewer.shows("Simulated")
  const stalledPid = stalled.pid()
  process.kill(stalledPid, "SIGSTOP")

  const reply = Array.from({ length: 200 }, (_, line) => `- line ${line} of the reply`).join("\n")
  await send("shared", ["llm.queue", { outputs: [{ type: "text", text: reply, chunkSize: 60 }] }])
  await watcher.type("ignored")
  await typist.type("héllo 日本")
  await watcher.shows("héllo 日本")
  await typist.type("\r")
  const [, , requests] = await send("shared", waitFor("line 199"), "ui.settle", ["llm.requests", { body: false }])
  expect(requests.find(({ kind }) => kind === "primary").lastUserMessage).toBe("héllo 日本")
  const screen = await screenOf("shared")
  for (const viewer of [watcher, typist]) await eventually(viewer.text).toBe(screen)
  expect(stalled.text()).not.toContain("of the reply")
  process.kill(stalledPid, "SIGCONT")
  await eventually(stalled.text).toBe(screen)

  await watcher.type("q")
  await expectRestored(watcher)
  await typist.type("last keys\x1d")
  await expectRestored(typist)
  process.kill(stalledPid, "SIGTERM")
  await expectRestored(stalled, 143)
  await send("shared", waitFor("last keys"))

  const small = await attach(["--name", "shared"], { cols: 70, rows: 20 })
  await small.shows("Cut off: the screen is 100x40, and this terminal is 70x20.")
  await small.resize({ cols: 100, rows: 40 })
  await small.shows("last keys")
  expect(small.text()).not.toContain("Cut off")

  const size = async () => (await send("shared", "ui.capture")).map(({ cols, rows }) => `${cols}x${rows}`)[0]
  const fitted = await attach(["--name", "shared", "--fit"], { cols: 80, rows: 24 })
  await fitted.shows("last keys")
  expect(await size()).toBe("80x24")
  const second = await attach(["--name", "shared", "--fit"], { cols: 70, rows: 20 })
  await eventually(size).toBe("70x20")
  await fitted.type("\x1d")
  await expectRestored(fitted)
  await second.type("\x1d")
  await eventually(size).toBe("100x40")

  await ok(["stop", "--name", "shared"])
  await expectRestored(small)
})

test("restart --tui-only keeps the server and the open session, and a viewer follows", async () => {
  const { pid } = await start("kept", ["--cols", "90", "--rows", "30"])
  const viewer = await attach(["--name", "kept", "--interactive"])
  await send("kept", ["ui.submit", { text: "Remember me" }], waitFor("simulated reply"), "ui.settle")
  await send("kept", ["ui.type", { text: "A draft" }])
  await viewer.shows("A draft")
  const before = family(pid)

  await ok(["restart", "--name", "kept", "--tui-only"])
  expect(living(before).length).toBeLessThan(before.length)
  const [{ cols, rows }] = await send("kept", "ui.capture")
  expect([cols, rows]).toEqual([90, 30])
  await eventually(viewer.text).not.toContain("A draft")
  // The database is in memory, so only the same server can still have the session.
  expect(await screenOf("kept")).toContain("Remember me")
  await viewer.shows("Remember me")
  await viewer.type("Typed after")
  await send("kept", waitFor("Typed after"))
})

const twoTuis = (word) => `import { Effect } from "effect"
import { defineScript } from "opencode-drive"
export default defineScript({
  run: ({ ui, tuis }) => Effect.gen(function* () {
    const second = yield* tuis.launch("second")
    yield* second.ui.type(${JSON.stringify(word)})
    const answer = Effect.andThen(second.ui.waitFor("Relaunched here", { timeout: 600_000 }), ui.type("Heard by the script"))
    yield* Effect.forkScoped(answer, { startImmediately: true })
    yield* Effect.never
  }),
})`

test(
  "send and attach reach a further TUI, and the viewer and the script's ui outlast restarts",
  severalBoots,
  async () => {
    const script = join(scratch({ "two.ts": twoTuis("First run") }), "two.ts")
    await start("two", ["--script", script])
    const viewer = await attach(["--name", "two", "--tui", "second", "--interactive"])
    const toSecond = (...steps) => ok(["send", "--name", "two", "--tui", "second", ...flags(...steps)])
    expect(await toSecond(["ui.type", { text: ", and more" }], "ui.text")).toContain("First run, and more")
    await viewer.shows("First run, and more")
    expect(await screenOf("two")).not.toContain("First run")

    const unknown = 'No TUI is called "third". Open: main, second.'
    expect((await cli(["send", "--name", "two", "--tui", "third", "--command.ui.text"])).stderr).toContain(unknown)
    await (await attach(["--name", "two", "--tui", "third"])).shows(`${unknown}\nExit 1\nSame modes`)
    expect(await cli(["attach", "--name", "two"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("needs a terminal"),
    })

    writeFileSync(script, "export default (")
    expect((await cli(["restart", "--name", "two"])).code).toBe(1)
    await viewer.shows("The restart failed.")
    writeFileSync(script, twoTuis("Second run"))
    await ok(["restart", "--name", "two"])
    await viewer.shows("Second run")

    await ok(["restart", "--name", "two", "--tui-only"])
    await toSecond(["ui.type", { text: "Relaunched" }])
    await viewer.shows("Relaunched")
    await viewer.type(" here")
    await send("two", waitFor("Heard by the script"))
    expect((await listed("two")).status).toBe("ready")
  },
)

const typing = (word) => `import { defineScript } from "opencode-drive"
export default defineScript({ run: ({ ui }) => ui.type(${JSON.stringify(word)}) })`

test("a visible instance with --watch shows each run, and what broke between them", severalBoots, async () => {
  const script = join(scratch({ "s.ts": typing("Before the save") }), "s.ts")
  const viewer = await inTerminal(["start", "--visible", "--script", script, "--watch"])
  await viewer.shows("Before the save")
  writeFileSync(script, "export default (")
  await viewer.shows("The restart failed.")
  writeFileSync(script, typing("After the save"))
  await viewer.shows("After the save")
  await viewer.type("\x1d")
  await expectRestored(viewer)
  expect(await ok(["list", "--json"])).toBe("[]")
})
