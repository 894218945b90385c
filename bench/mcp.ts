// One tool call of `opencode-drive mcp`, from the SDK's client, beside the start of an empty Node.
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
await call("stop")
await client.close()

show("node -e 0", times.node)
show("MCP ui_text", times.text)
showRatio("to node -e 0", times.text / times.node, { atMost: 0.2 })
