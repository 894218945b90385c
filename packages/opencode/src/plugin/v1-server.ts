import { randomUUID } from "node:crypto"
import type { Event } from "@opencode-ai/sdk/v2/types"
import type { V1Client } from "../client.ts"
import { effectiveName, kindHeader, pluginEnv, protocolVersion, type ServerApi, type ToolSet } from "../protocol.ts"
import { simulatedModel } from "../simulated-model.ts"
import { isConfined } from "./confined.ts"
import { hasImported } from "./imported.ts"
import { dial } from "./link.ts"
import { shellHooks, type Speaker } from "./v1-shell.ts"
import { editToolLists, interceptToolLists, type ListEdit } from "./v1-tool-list.ts"
import { carrierTool, simulatedTool, through } from "./v1-tools.ts"

/** The hidden agents that make the requests which are not part of a turn. */
const kinds = new Set(["title", "compaction"])

/** Offers the dynamic tools. v1 offers a model either `apply_patch` or `write` and `edit`; a script may call any. */
const offering =
  (marker: string, tools: () => ToolSet): ListEdit =>
  (offered, all) => {
    const carrier = all.find(({ id }) => id === marker)
    // `filter` would come back here.
    const patch = all.flatMap((tool) => (tool.id === "apply_patch" && !offered.includes(tool) ? [tool] : []))
    const dynamic = carrier === undefined ? [] : tools().dynamic.map((tool) => through(carrier, tool))
    return [...offered.flatMap((tool) => (tool === carrier ? [] : [tool])), ...patch, ...dynamic]
  }

async function checkOffered(client: V1Client, { dynamic }: ToolSet): Promise<void> {
  if (dynamic.length === 0) return
  interceptToolLists()
  const { data = [] } = await client.tool.list({
    query: { provider: simulatedModel.provider, model: simulatedModel.id },
  })
  if (!dynamic.every((tool) => data.some(({ id }) => id === effectiveName(tool)))) {
    throw new Error("this release of v1 builds its list of tools in a way that Drive cannot add to")
  }
}

async function server({ client }: { readonly client: V1Client }): Promise<object> {
  let tools: ToolSet = { simulated: [], dynamic: [] }
  const drive = dial<ServerApi>({ hasImported, tools: (set) => checkOffered(client, (tools = set)) })
  drive.socket.unref()
  tools = await drive.call("hello", {
    role: "server",
    confined: await isConfined(),
    protocol: protocolVersion,
    version: process.env[pluginEnv.version] ?? "",
    capabilities: ["tools.simulated", "tools.dynamic", "llm.kind"],
  })
  // A server loads the plugin once for each project, and each has a registry of its own.
  const marker = `drive_${randomUUID().slice(0, 8)}`
  const stopEditing = editToolLists(
    marker,
    offering(marker, () => tools),
  )
  const speakers = new Map<string, Speaker>()
  const replaced = tools.simulated.flatMap((name) => (name === "shell" ? [] : [[name, simulatedTool(name)] as const]))
  return {
    tool: { ...Object.fromEntries(replaced), [marker]: carrierTool },
    ...(tools.simulated.includes("shell") && shellHooks((id) => speakers.get(id) ?? { messageID: "", agent: "" })),
    event: ({ event }: { readonly event: Event }) => {
      const info = event.type === "message.updated" ? event.properties.info : undefined
      if (info?.role === "assistant") speakers.set(info.sessionID, { messageID: info.id, agent: info.agent })
    },
    "chat.message": interceptToolLists,
    "chat.headers": (
      { agent }: { readonly agent: string },
      { headers }: { readonly headers: Record<string, string> },
    ) => {
      headers[kindHeader] = kinds.has(agent) ? agent : "primary"
    },
    dispose: () => {
      stopEditing()
      drive.socket.destroy()
    },
  }
}

export default { id: "opencode-drive", server }
