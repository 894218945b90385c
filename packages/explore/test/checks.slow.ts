import { readdirSync, readFileSync } from "node:fs"
import { join, resolve } from "node:path"
import { findProgram, pinnedVersion } from "@drive/opencode"
import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import { cli } from "../../../test/support/cli.ts"
import { scratch } from "../../../test/support/files.ts"
import { severalBoots } from "../../../test/support/processes.ts"
import { retrace } from "../src/replay.ts"
import { reusableInstance } from "../src/fresh-instance.ts"

const command = (id) => ({ do: "command", id })
const press = (key) => ({ do: "press", key })
const stalled = { do: "prompt", text: "Q1 Hello", reply: [{ type: "gate", name: "stall" }] }

/** A plugin whose commands run this code, by their ids. */
const pluginWith = (commands) => `export default { id: "mine", setup({ ui, keymap }) {
  const commands = [${Object.entries(commands).map(([id, code]) => `{ id: "${id}", run: () => void (${code}) }`)}]
  ui.slot({ append: "app", render: () => void keymap.layer(() => ({ mode: "global", commands })) })
} }`

test("each check tells of its bug, on a server that is used again", severalBoots, async () => {
  const throwing = pluginWith({
    throws: "null.a",
    rejects: 'Promise.reject(new Error("Late"))',
    crashes: "ui.dialog.show(() => null.b)",
  })
  const plugins = [
    resolve(import.meta.dirname, "../../../fixtures/planted-bugs"),
    join(scratch({ "tui.js": throwing }), "tui.js"),
  ]
  const chime = command("desk.chime")
  const bugs = [
    [/^The server has the prompt Q1 2 times/, [stalled, { do: "resize", cols: 80, rows: 24 }]],
    [/^The prompt Q1 is lost/, [command("desk.tidy"), { do: "prompt", text: "Q1 a\nb" }]],
    [/^A full redraw changes row 2 from "ding/, [chime, chime, chime]],
    [/^The TUI no longer answers/, [command("desk.label"), { do: "type", text: "日" }, press("enter")]],
    [/^There is no way back.*"Tour, page 2"/, [command("desk.tour"), press("enter"), { do: "back" }]],
    [/^The TUI ended with.* 70/, ["pin", "unpin", "jump"].map((name) => command(`desk.${name}`))],
    [
      /^Nothing caught.*null\.a.*\nNothing caught.*Late\n.*crashed.*null\.b/,
      ["throws", "rejects", "crashes"].map(command),
    ],
    [/^$/, [command("desk.about"), { do: "back" }, command("app.exit")]],
  ]
  const told = Effect.gen(function* () {
    const next = yield* reusableInstance({ plugins }, yield* findProgram({ version: pinnedVersion }))
    for (const [message, steps] of bugs) {
      const { runner } = yield* Effect.scoped(
        retrace({}, steps, { fresh: yield* next, hasty: true, isWanted: () => false }),
      )
      expect(runner.faults.map((fault) => fault.message).join("\n")).toMatch(message)
    }
  })
  await Effect.runPromise(Effect.scoped(told))
})

test("explore finds a bug, and writes its one step as a program that fails", severalBoots, async () => {
  const cwd = scratch({ "mine/tui.js": pluginWith({ "mine.exit": "process.exit(9)" }), "findings/notes.md": "mine" })
  const args = ["explore", "--plugin", "mine", "--opencode", pinnedVersion, "--seed", "1", "--walks", "1", "--json"]
  const { code, stdout, stderr } = await cli(args, { cwd })
  expect(code, stderr).toBe(1)
  const { findings } = JSON.parse(stdout)
  expect(findings).toMatchObject([{ check: "crash", steps: [command("mine.exit")] }])
  const [{ program, trace, message }] = findings
  expect(readdirSync(join(cwd, "findings"))).toHaveLength(4)
  expect(readFileSync(trace.replace(/html$/, "txt"), "utf8")).toContain("mine.exit")
  expect(await cli(["run", program])).toMatchObject({ code: 1, stderr: expect.stringContaining(message) })
})
