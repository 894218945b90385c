import type { Plugin } from "@opencode/plugin"
import { kindHeader, protocolVersion, type ServerApi, type ToolSet } from "../protocol.ts"
import { simulatedModel } from "../simulated-model.ts"
import { isConfined } from "./confined.ts"
import { hasImported } from "./imported.ts"
import { dial } from "./link.ts"
import { simulateShell } from "./v2-shell.ts"
import { editTools } from "./v2-tools.ts"

/** OpenCode offers a model either `patch` or `write` and `edit`. A script may call any of them. */
const patchTool = {
  description: "Apply a patch to files.",
  input: { type: "object", properties: { patchText: { type: "string" } }, required: ["patchText"] },
}

async function setup(ctx: Plugin.Context): Promise<() => void> {
  let tools: ToolSet = { simulated: [], dynamic: [] }
  const register = (): ReturnType<typeof ctx.tool.transform> =>
    ctx.tool.transform((editor) => editTools(ctx, editor, tools))
  let registration: ReturnType<typeof register> | undefined
  const drive = dial<ServerApi>({
    hasImported,
    // Of two tools with one name the later wins, so Drive's go after those of every plugin that has loaded since.
    tools: async (set) => {
      tools = set
      const earlier = await registration
      registration = register()
      await registration
      await earlier?.dispose()
    },
  })
  drive.socket.unref()
  const capabilities = ["tools.simulated", "tools.dynamic", "llm.kind"]
  tools = await drive.call("hello", {
    role: "server",
    confined: await isConfined(),
    protocol: protocolVersion,
    version: ctx.app.version,
    capabilities,
  })
  await (registration ??= register())
  if (tools.simulated.includes("shell")) await simulateShell(ctx)
  await ctx.session.hook("model.request", (request) => void (request.headers[kindHeader] = request.kind))
  await ctx.session.hook("context", (request) => {
    if (request.model.id === simulatedModel.id) request.tools.patch ??= patchTool
  })
  return () => void drive.socket.destroy()
}

export default { id: "opencode-drive", setup } satisfies Plugin.Plugin
