// What users bring to `start`, small and large: a project, a plugin, and a session to open or replay.
import { mkdirSync, writeFileSync } from "node:fs"
import { join, resolve } from "node:path"
import { OpenCodeDriver } from "@drive/driver"
import { generationOf, pinnedVersion } from "@drive/opencode"
import * as Effect from "effect/Effect"
import type { Transcript } from "../packages/opencode/src/transcript.ts"
import { drive, scratch, show, sideBySide, timed } from "./harness.ts"

process.env.OPENCODE_DRIVE_OPENCODE ??= pinnedVersion
const name = ["--name", "inputs"]

function writeProject(files: number): string {
  const project = join(scratch, `project-${files}`)
  for (let n = 0; n < files; n++) {
    mkdirSync(join(project, String(n % 300)), { recursive: true })
    writeFileSync(join(project, String(n % 300), `file-${n}.ts`), `export const value = ${n}\n`.repeat(100))
  }
  return project
}

/** An export in which each turn has a prompt, a call with 4 kB of output, and a reply. */
async function writeSession(turns: number): Promise<string> {
  const model = { providerID: "made-up", id: "model" }
  const messages = Array.from({ length: turns }, (_, turn): Transcript["messages"] => {
    const [id, at] = [`msg_${String(turn).padStart(6, "0")}`, 1e12 + turn * 1000]
    const reply = { role: "assistant", at, endedAt: at, agent: "build", model, error: undefined } as const
    const output = `export const value = ${turn}\n`.repeat(170)
    const call = { id: `call_${turn}`, name: "read", input: { path: "a.ts" }, failed: false, output, metadata: {} }
    return [
      { role: "user", id: `${id}a`, at, text: `Go ${turn}` },
      { ...reply, id: `${id}b`, finish: "tool-calls", parts: [{ type: "call", ...call }] },
      { ...reply, id: `${id}c`, finish: "stop", parts: [{ type: "text", text: `That was turn ${turn + 1}.` }] },
    ]
  }).flat()
  const { sessions } = await Effect.runPromise(generationOf({ generation: 2 }))
  const path = join(scratch, `session-${turns}.json`)
  writeFileSync(path, JSON.stringify(sessions.write({ id: "ses_bench", title: "Bench", at: 1e12, messages })))
  return path
}

/** Shows how long `start` takes with some flags, together with a `send` that follows it, and how long `stop` does. */
async function showStart(label: string, flags: ReadonlyArray<string>, ...send: ReadonlyArray<string>): Promise<void> {
  const start = async (): Promise<void> => {
    await drive("start", ...name, ...flags)
    if (send.length > 0) await drive("send", ...name, ...send)
  }
  const times = await sideBySide(1, { start: () => timed(start), stop: () => timed(() => drive("stop", ...name)) })
  show(`shell: start ${label} (stop ${times.stop.toFixed(0)} ms)`, times.start)
}

const lastTurn = (turns: number): string => `That was turn ${turns}.`
const patient = { timeout: 600_000 }

await showStart("with nothing", [])
await showStart("with the example plugin", ["--plugin", resolve(import.meta.dirname, "../examples/plugin")])
for (const files of [20, 20_000]) await showStart(`in a project of ${files} files`, ["--project", writeProject(files)])
for (const turns of [2, 2000]) {
  const wait = ["--command.ui.waitFor", JSON.stringify({ text: lastTurn(turns), ...patient })]
  await showStart(`in a session of ${turns} turns`, ["--session", await writeSession(turns)], ...wait)
}

for (const turns of [5, 50]) {
  const session = { file: await writeSession(turns), replay: { delay: 0 } }
  const run = OpenCodeDriver.use({ session }, ({ ui }) => ui.waitFor(lastTurn(turns), patient))
  show(`API: a whole run that replays ${turns} turns with no delay`, await timed(() => Effect.runPromise(run)))
}

for (const turns of [5, 50]) {
  await drive("start", ...name, "--session", await writeSession(turns), "--replay")
  const send = (...args: ReadonlyArray<string>): Promise<number> => timed(() => drive("send", ...name, ...args))
  try {
    const wait = JSON.stringify({ text: lastTurn(turns), ...patient })
    show(`shell: --replay of ${turns} turns, after start`, await send("--command.ui.waitFor", wait))
    for (const command of ["trace.text", "trace.save"])
      show(`shell: its ${command}`, await send(`--command.${command}`))
  } finally {
    await drive("stop", ...name)
  }
}
