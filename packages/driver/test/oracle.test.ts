import { once } from "node:events"
import { writeFileSync } from "node:fs"
import { createServer } from "node:net"
import { join } from "node:path"
import { frameCells } from "@drive/frame"
import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import WebSocket from "ws"
import { scratch } from "../../../test/support/files.ts"
import { Llm } from "../src/index.ts"
import { ask, call, drive, patient } from "./support.ts"

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1")
  await once(server, "listening")
  const { port } = server.address()
  await new Promise((resolve) => server.close(resolve))
  return port
}

/** Asks the TUI's own simulation socket, which Drive itself never opens. */
async function askOracle(url, method) {
  const socket = new WebSocket(url)
  await once(socket, "open")
  socket.send(JSON.stringify({ jsonrpc: "2.0", id: 1, method }))
  const [reply] = await once(socket, "message")
  socket.close()
  return JSON.parse(reply).result
}

const cells = (frame) =>
  frameCells(frame).map((row) => row.map(({ x, text, fg, bg, attributes }) => `${x} ${text} ${fg} ${bg} ${attributes}`))

test("frames, state and snapshots equal OpenCode's own, cell for cell", async () => {
  const registry = scratch()
  const [url, backend] = [`ws://127.0.0.1:${await freePort()}`, `ws://127.0.0.1:${await freePort()}`]
  writeFileSync(join(registry, "oracle.json"), JSON.stringify({ endpoints: { ui: url, backend } }))
  const env = { OPENCODE_DRIVE: "oracle", DRIVE_REGISTRY_DIR: registry }

  await drive({ opencode: { env }, config: ask("shell") }, function* ({ ui, llm }) {
    const oracle = (method) => Effect.promise(() => askOracle(url, method))
    const compare = Effect.gen(function* () {
      yield* ui.settle(patient)
      expect(cells(yield* ui.capture())).toEqual(cells(yield* oracle("ui.capture")))
      expect(yield* ui.state()).toEqual(yield* oracle("ui.state"))
      expect(yield* ui.snapshot()).toEqual(yield* oracle("ui.snapshot"))
    })
    yield* compare
    yield* ui.press("p", { ctrl: true })
    yield* compare
    yield* ui.press("escape")
    const markdown =
      "# Title\n\n**bold** *slanted* `code` 日本語 😀 👩‍💻 ❤️ e\u0301 🫠 end\n\n```ts\nconst x: number = 1\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |"
    yield* llm.queue(Llm.text(markdown), call("shell", "s", { command: "true" }))
    yield* ui.submit("Show me")
    yield* ui.getNode("session.permission", patient)
    yield* compare
    yield* ui.resize({ cols: 140, rows: 30 })
    yield* ui.arrow("right")
    yield* compare
  })
})
