import { execFile } from "node:child_process"
import { resolve } from "node:path"
import { promisify } from "node:util"
import { expect, test } from "vitest"
import { bin, cli, stopLater } from "../../../test/support/cli.ts"
import { scratch } from "../../../test/support/files.ts"

const script = `import { Effect } from "effect"
import { defineScript, Llm, Tool } from "opencode-drive"
import type { JsonValue, Network, OpenCode, OpenCodeConfig, Project, ProjectFileSystem } from "opencode-drive"
import type { ScriptDefinition, Setup, Tui, Tuis, Ui } from "opencode-drive"
import * as Driver from "opencode-drive/driver"

export type Members = [Network, ProjectFileSystem, Tui, Tuis, Ui, Driver.Ui, Driver.Llm, Driver.Tools, Driver.OpenCode]
const strings = (value: JsonValue): Array<string> =>
  typeof value === "string" ? [value] : typeof value === "object" && value ? Object.values(value).flatMap(strings) : []
const project: Project = { files: { "a.txt": "" } }
const config: OpenCodeConfig = { username: "Someone" }
const setup: Setup = ({ fs }) => fs.writeFile("b.txt", "")
const patient = { timeout: 60_000, interval: 10 }

const definition: ScriptDefinition = {
  launch: "manual", project, config, setup, network: true,
  llm: { settlementTimeout: 60_000, requestTimeout: 60_000 },
  tools: (registry) => {
    registry.handle("shell", () => Effect.succeed({ output: "Half", exit: 0, truncated: true, timeout: true }))
    registry.handle("webfetch", () => Effect.succeed({ output: "Page", contentType: "text/x-poem" }))
    registry.handle("websearch", () => Effect.fail(new Tool.Failure({ message: "No index" })))
  },
  run: ({ server, tuis, llm, tools, network }) => Effect.gen(function* () {
    const opencode: OpenCode = yield* server.launch()
    const { ui } = yield* tuis.launch()
    yield* tools.attach({ tools: [{ name: "look", description: "Look", inputSchema: { type: "object" }, options: { codemode: false } }] })
    yield* llm.queue(
      Llm.toolCall({ name: "shell", input: { command: "make" } }),
      Llm.toolCall({ name: "webfetch", input: { url: "https://example.invalid" } }),
      Llm.toolCall({ name: "websearch", input: { query: "fog" } }),
      Llm.toolCall({ id: "mine", name: "look", input: {} }),
    )
    yield* ui.submit("Go")
    const call = yield* tools.take()
    yield* call.finish({ structured: 1 })
    yield* llm.send({ type: "text", text: "All done.", options: { delay: 0, chunkSize: 2 } })
    yield* ui.settle(patient)
    let asked = 0
    yield* ui.waitFor(() => Effect.sync(() => ++asked > 3), patient)
    const request = (yield* llm.requests()).at(-1)!
    const sessionID = (yield* opencode.session.list()).data[0]!.id
    const kept = JSON.stringify(yield* opencode.message.list({ sessionID }))
    const late = yield* Effect.flip(ui.waitFor("nowhere", { timeout: 1 }))
    const many = yield* Effect.flip(ui.getElement({}))
    console.log(JSON.stringify({
      callID: call.context.callID,
      request: [request.id, new URL(request.url).pathname, strings(request.body).some((text) => text.includes("No index"))],
      kept: ['"truncated":true', '"timeout":true', "text/x-poem"].filter((mark) => kept.includes(mark)).length,
      connected: (yield* network.connections()) > 0,
      late: late instanceof Driver.UiWaitTimeoutError && [late.operation, late.milliseconds],
      many: many instanceof Driver.UiElementAmbiguousError && many.count > 1,
    }))
  }),
}
export default defineScript(definition)
`

test("a script that uses the other spellings of options, results and types passes check, and they work", async () => {
  const cwd = scratch({ "drive.ts": script })
  expect(await cli(["check", "drive.ts"], { cwd })).toMatchObject({ code: 0, stderr: "drive.ts has no type errors.\n" })
  stopLater("spellings")
  const { stdout, stderr, code } = await cli(["start", "--name", "spellings", "--script", "drive.ts"], { cwd })
  expect(code, stderr).toBe(0)
  expect(JSON.parse(stdout)).toEqual({
    callID: "mine",
    request: ["request_2", "/v1/chat/completions", true],
    kept: 3,
    connected: true,
    late: ["ui.waitFor", 1],
    many: true,
  })
})

test("run by Bun, programs and scripts have the Bun global, and its types where they are installed", async () => {
  const body = `({ ui, llm }) => Effect.gen(function* () {
  yield* llm.queue(Llm.text("On Bun " + Bun.version))
  yield* ui.submit("Where?")
  yield* ui.settle({ timeout: 60_000 })
  console.log((yield* ui.text()).match(/On Bun \\d/)?.[0], (yield* ui.screenshot()).endsWith(".png"))
})`
  const imports =
    'import { Effect } from "effect"\nimport { defineScript, Llm, OpenCodeDriver } from "opencode-drive"\n'
  const cwd = scratch({
    "node_modules/@types/bun/index.d.ts": "declare const Bun: { version: string }",
    "program.ts": `${imports}export default OpenCodeDriver.use(${body})`,
    "script.ts": `${imports}export default defineScript({ run: ${body} })`,
  })
  const bun = resolve(import.meta.dirname, "../../../node_modules/.bin/bun")
  const byBun = async (...args) => (await promisify(execFile)(bun, ["--bun", bin, ...args], { cwd })).stdout
  stopLater("on-bun")
  expect((await cli(["check", "script.ts"], { cwd })).stderr).toContain("Cannot find name 'Bun'")
  await byBun("check", "script.ts")
  expect(await byBun("run", "program.ts")).toBe("On Bun 1 true\n")
  expect(await byBun("start", "--name", "on-bun", "--script", "script.ts")).toBe("On Bun 1 true\n")
})
