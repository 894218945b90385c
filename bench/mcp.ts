// Tool calls of `opencode-drive mcp` from the SDK's client: one beside the start of an empty Node, then small and large.
import { pinnedVersion } from "@drive/opencode"
import { Client } from "@modelcontextprotocol/sdk/client/index.js"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js"
import { driveBin, node, show, showRatio, sideBySide, timed } from "./harness.ts"

const client = new Client({ name: "bench", version: "1" })
const env = process.env as Record<string, string>
await client.connect(new StdioClientTransport({ command: process.execPath, args: [driveBin, "mcp"], env }))

async function call(name: string, args: Record<string, unknown> = {}): Promise<void> {
  const { isError, content } = await client.callTool({ name, arguments: args })
  if (isError === true) throw new Error(`${name} failed: ${JSON.stringify(content)}`)
}

await call("start", { opencode: pinnedVersion })
await call("ui_submit", { text: "Hello" })
await call("ui_settle")
const times = await sideBySide(100, {
  node: () => timed(() => node(["-e", "0"])),
  text: () => timed(() => call("ui_text")),
})

const timeOf = async (name: string, args?: Record<string, unknown>): Promise<number> =>
  (await sideBySide(3, { one: () => timed(() => call(name, args)) })).one

const looks: Array<readonly [label: string, ms: number]> = []
const page = Array.from({ length: 120 }, (_, row) => `- ${`**row** \`${row}\` of a full screen, `.repeat(14)}`).join(
  "\n",
)
await call("llm_queue", { outputs: [{ type: "text", text: page, chunkSize: page.length }] })
await call("ui_submit", { text: "Fill the screen" })
for (const [cols, rows] of [
  [400, 120],
  [100, 40],
]) {
  await call("ui_resize", { cols, rows })
  await call("ui_settle")
  for (const name of ["ui_text", "ui_capture", "ui_screenshot"])
    looks.push([`MCP ${name}, a full screen of ${cols}x${rows}`, await timeOf(name)])
}
for (const [size, lines] of [
  ["1 kB", 10],
  ["1 MB", 10_000],
] as const) {
  const text = `${"pasted ".repeat(14)}.\n`.repeat(lines)
  looks.push([`MCP ui_paste of ${size}`, await timed(() => call("ui_paste", { text }))])
}
await call("stop")
await client.close()

show("node -e 0", times.node)
show("MCP ui_text", times.text)
showRatio("to node -e 0", times.text / times.node, { atMost: 0.2 })
for (const [label, ms] of looks.toSorted(([a], [b]) => a.localeCompare(b))) show(label, ms)
