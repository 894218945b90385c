import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { parsePatch } from "diff"
import * as Effect from "effect/Effect"
import { expect, onTestFinished, test, vi } from "vitest"
import { scratch } from "../../../test/support/files.ts"
import { eventually } from "../../../test/support/processes.ts"
import { canUseTool } from "../src/claude/permissions.ts"
import { Translator } from "../src/claude/translator.ts"
import { serve } from "../src/server.ts"
import { previewEdit } from "../src/session/edit-preview.ts"
import { claudeFiles, decideTrust } from "../src/trust.ts"
import { clientOf, forTest, run, saying } from "./support.ts"

function atHome(files) {
  const home = scratch(files)
  for (const name of ["HOME", "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR"]) vi.stubEnv(name, home)
  onTestFinished(() => vi.unstubAllEnvs())
  return home
}

test("trust is remembered, and is taken from Claude Code only for the folder or its repository", async () => {
  const home = atHome({ "repo/.git/HEAD": "", "repo/sub/a": "", "other/a": "" })
  const trusts = (name, given) =>
    run(decideTrust({ id: name, directory: join(home, name) }, { names: claudeFiles, given, canAsk: false }))
  const accepted = { hasTrustDialogAccepted: true }
  writeFileSync(
    join(home, ".claude.json"),
    JSON.stringify({ projects: { [home]: accepted, [`${home}/repo`]: accepted } }),
  )
  expect([await trusts("repo/sub"), await trusts("other")]).toEqual([true, false])
  await trusts("other", true)
  await trusts("repo", false)
  expect([await trusts("other"), await trusts("repo")]).toEqual([true, false])
})

test("a preview never shows less than a call would remove", () => {
  const lines = (word) => Array.from({ length: 3000 }, (_, n) => `${word} ${n}\n`).join("")
  const folder = scratch({ binary: "\0\x01", long: lines("old"), large: "x".repeat(5 << 20) })
  const shown = (name, input) => parsePatch(previewEdit({ name, input }, folder).diff)[0].hunks[0].lines
  expect(shown("Write", { file_path: "absent", content: "a\n" })).toEqual(["+a"])
  expect(shown("Write", { file_path: "binary", content: "a\n" })).toEqual([expect.stringMatching(/^-.* 2 bytes/), "+a"])
  const replaced = shown("Write", { file_path: "long", content: lines("new") })
  expect([replaced.length, replaced[0], replaced.at(-1)]).toEqual([6000, "-old 0", "+new 2999"])
  expect(shown("Edit", { file_path: "large", old_string: "x", new_string: "y", replace_all: true })[0]).toContain(
    "Wherever",
  )
})

test("a crash's zeroed cost is not kept, and a fallback takes back what it names", () => {
  const translator = new Translator(2)
  const result = (total_cost_usd, is_error) =>
    translator.translate({ type: "result", subtype: "success", result: "", total_cost_usd, is_error })
  result(0, true)
  expect([translator.spent, result(3, false)]).toEqual([2, [{ type: "cost", dollars: 1 }]])
  const fallback = { type: "system", subtype: "model_refusal_fallback", retracted_message_uuids: ["a"] }
  expect(translator.translate(fallback)).toEqual([{ type: "retract", marks: ["a"] }])
})

test.each([
  [0, []],
  [1, ["allow"]],
])("a call that defaults to no is confirmed, and option %i gives %j", async (option, verdicts) => {
  const directory = atHome({})
  const given = []
  const stop = new AbortController()
  const risky = { id: "c", name: "Bash", input: { command: "true" } }
  const ask = async (host) => {
    host.emit({ type: "call", ...risky })
    const options = { toolUseID: risky.id, defaultToNo: true, decisionReason: "It is risky.", signal: stop.signal }
    await canUseTool(host)(risky.name, risky.input, options).then(
      ({ behavior }) => given.push(behavior),
      () => {},
    )
  }
  const open = (host) =>
    Effect.succeed({ run: () => Effect.promise(() => ask(host)), interrupt: Effect.sync(() => stop.abort()) })
  const engine = { id: "e", models: [{ id: "m", efforts: [] }], agents: ["build"], commands: [], open }
  const { url } = await forTest(serve({ engine, project: { id: "p", directory }, password: "made-up", port: 0 }))
  const { api } = clientOf({ url, password: "made-up" })
  const dialog = async (kind) => {
    await eventually(() => api("GET", kind)).toHaveLength(1)
    return (await api("GET", kind))[0]
  }
  const turn = api("POST", `/session/${(await api("POST", "/session")).id}/message`, saying("Go"))
  await api("POST", `/permission/${(await dialog("/permission")).id}/reply`, { reply: "once" })
  const { id, questions } = await dialog("/question")
  expect(questions[0].question).toContain("It is risky.")
  await api("POST", `/question/${id}/reply`, { answers: [[questions[0].options[option].label]] })
  await turn
  expect(given).toEqual(verdicts)
})

test.each([
  ["has nothing under way", [], [undefined]],
  ["has begun another reply", [{ type: "text", text: "And" }], [undefined, "MessageAbortedError"]],
])("quitting after a whole turn, while the engine is not idle yet and %s", async (_, later, errors) => {
  const directory = atHome({})
  let emit
  const open = (host) => {
    emit = (event) => host.emit(event)
    const turn = [
      { type: "working", working: true },
      { type: "text", text: "Done." },
    ]
    return Effect.succeed({
      run: () => Effect.sync(() => turn.forEach(emit)),
      interrupt: Effect.sync(() => emit({ type: "working", working: false })),
    })
  }
  const engine = { id: "e", models: [{ id: "m", efforts: [] }], agents: ["build"], commands: [], open }
  const { url, sessions } = await forTest(
    serve({ engine, project: { id: "p", directory }, password: "made-up", port: 0 }),
  )
  const { api } = clientOf({ url, password: "made-up" })
  const path = `/session/${(await api("POST", "/session")).id}/message`
  await api("POST", path, saying("Go"))
  later.forEach(emit)
  await run(sessions.stopAll)
  expect((await api("GET", path)).slice(1).map(({ info }) => info.error?.name)).toEqual(errors)
  expect(await api("GET", "/session/status")).toEqual({})
})
