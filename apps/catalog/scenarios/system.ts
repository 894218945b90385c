import * as Effect from "effect/Effect"
import { catalogFlow, close, debugMasks, project, slash } from "./support.ts"

/** The least of an MCP server: it shakes hands, and has no tools. */
const mcpServer = `import { createInterface } from "node:readline"
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "docs", version: "1" } }
  const reply = { initialize: { result: hello }, "tools/list": { result: { tools: [] } } }[method]
  const unknown = { error: { code: -32601, message: "Method not found" } }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...(reply ?? unknown) }))
}
`

/** A pairing link has a random code and port, which its QR code and its line breaks depend on. This fixes both. */
const fixedPairing = `export default {
  id: "fixed-pairing",
  setup({ client: { server } }) {
    const { info, pair } = server
    server.info = async (...args) => ({ ...(await info(...args)), urls: ["http://127.0.0.1:40000"] })
    server.pair = async (...args) => ({ ...(await pair(...args)), code: "0000000000000000000000" })
  },
}
`

const servers = {
  docs: { type: "local", command: [process.execPath, ".opencode/mcp.mjs"] },
  tracker: { type: "local", command: ["tracker-mcp"], disabled: true },
}

export const system = catalogFlow({
  id: "system",
  title: "Status, help, MCP servers, pairing, the debug view and toasts",
  tags: ["system"],
  project: {
    ...project,
    files: { ...project.files, ".opencode/mcp.mjs": mcpServer, ".opencode/plugins/fixed-pairing/tui.js": fixedPairing },
  },
  config: { mcp: { servers } },
  masks: debugMasks,
  states: {
    "mcp-list": {
      title: "MCP servers",
      tags: ["dialog", "mcp"],
      shows: [/docs.*(Connected|Enabled)/i, /tracker.*Disabled/i],
    },
    status: { title: "Status", tags: ["dialog", "mcp"], shows: ["Status", /docs.*Connected/] },
    help: { title: "Help", tags: ["dialog"], shows: "all available actions" },
    pairing: { title: "Pairing a device", tags: ["dialog"], shows: ["Pair", ":40000", "0000000000"] },
    debug: { title: "Debug view", tags: ["dialog"], shows: ["Debug", "Share this when reporting"] },
    "toast-info": { title: "Toast with information", tags: ["toast", "info"], shows: "Add a favorite model" },
    "toast-error": { title: "Toast of an error", tags: ["toast", "error"], shows: "Directory is required" },
  },
  run: (flow) =>
    Effect.gen(function* () {
      const { ui, checkpoint } = flow
      yield* slash(flow, "mcps")
      yield* checkpoint("mcp-list")
      yield* close(flow, "tracker")
      yield* slash(flow, "status")
      yield* checkpoint("status")
      yield* close(flow, "tracker")
      yield* slash(flow, "help")
      yield* checkpoint("help")
      yield* close(flow, "all available actions")
      yield* slash(flow, "pair")
      yield* checkpoint("pairing")
      yield* close(flow, ":40000")
      yield* slash(flow, "debug")
      yield* checkpoint("debug")
      yield* close(flow, "Share this when reporting")
      yield* ui.dispatch("model.cycle_favorite")
      yield* checkpoint("toast-info")
      yield* ui.click("Add a favorite model")
      yield* ui.paste("/cd ")
      yield* ui.press("escape")
      yield* ui.enter()
      yield* checkpoint("toast-error")
    }),
})
