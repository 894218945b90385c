import { once } from "node:events"
import { connect } from "node:net"
import { join } from "node:path"
import { readHolder, sendMessage } from "@drive/process"
import { expect, test } from "vitest"
import { flags, launch, send, start } from "../support/cli.ts"
import { eventually } from "../support/processes.ts"
import { descriptors, residentMegabytes } from "./support.ts"

test("50 batches at once never interleave", async () => {
  await start("crowd")
  const batch = (n) => send("crowd", ...[`<${n}`, "|", `${n}>`].map((text) => ["ui.type", { text }]))
  await Promise.all(Array.from({ length: 50 }, (_, n) => batch(n)))
  const [, , requests] = await send("crowd", "ui.enter", "ui.settle", "llm.requests")
  expect(requests.find(({ kind }) => kind === "primary").lastUserMessage).toMatch(/^(<(\d+)\|\2>){50}$/)
})

test("a client that hangs up, never reads or talks nonsense holds up nobody and leaves nothing", async () => {
  const { pid } = await start("rude")
  await send("rude", "ui.capture")
  const before = { descriptors: descriptors(pid), megabytes: residentMegabytes(pid) }
  const dial = () =>
    connect(readHolder(join(process.env.OPENCODE_DRIVE_HOME, "locks/rude")).socket).on("error", () => {})

  const holder = launch([
    "send",
    "--name",
    "rude",
    ...flags(["ui.type", { text: "held" }], ["ui.waitFor", { text: "never", timeout: 3_600_000 }]),
  ])
  await send("rude", ["ui.waitFor", { text: "held", timeout: 60_000 }])
  holder.child.kill("SIGKILL")

  const deaf = dial().pause()
  sendMessage(deaf, { id: 0, method: "attach", params: { fit: false, size: { cols: 100, rows: 40 } } })
  for (let id = 1; id <= 20_000; id++)
    sendMessage(deaf, { id, method: "send", params: { args: ["--command.ui.capture"], cwd: "/" } })
  const nonsense = [
    "not json\n",
    "null\n5\n[]\n",
    '{"id":1,"method":"constructor"}\n{"id":2,"method":"send"}\n{"method":"resize"}\n',
    "x".repeat(40 << 20),
  ]
  await Promise.all(nonsense.map((bytes) => new Promise((closed) => dial().resume().end(bytes).on("close", closed))))

  expect((await send("rude", ["ui.type", { text: " and free" }], "ui.text"))[1]).toContain("held and free")
  expect(residentMegabytes(pid) - before.megabytes).toBeLessThan(120)
  await once(deaf.destroy(), "close")
  await eventually(() => descriptors(pid)).toBeLessThanOrEqual(before.descriptors)
})
