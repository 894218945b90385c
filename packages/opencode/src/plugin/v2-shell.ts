import type { Plugin } from "@opencode/plugin"
import type { Json } from "../json.ts"
import { type CallContext, pluginEnv } from "../protocol.ts"
import { takeOutcome, writeShellCall } from "./shell-call.ts"

interface Pending {
  readonly event: CallContext & { readonly input: unknown }
  file?: string
}

const commandOf = ({ event }: Pending): unknown => (event.input as { readonly command?: unknown } | null)?.command
const keyOf = ({ messageID, id }: CallContext): string => `${messageID} ${id}`

/** Tells each stand-in shell which call it stands for. OpenCode's own tool does the rest, permissions included. */
export async function simulateShell(ctx: Plugin.Context): Promise<void> {
  const calls = new Map<string, Pending>()
  await ctx.tool.hook("execute.before", (event) => {
    if (event.tool === "shell") calls.set(keyOf(event), { event })
  })
  await ctx.shell.hook("create.before", (shell) => {
    const call = [...calls.values()].find((each) => each.file === undefined && commandOf(each) === shell.command)
    if (call === undefined) return
    const { id, sessionID, messageID, agent, input } = call.event
    const request = { name: "shell", input: input as Json, context: { id, sessionID, messageID, agent } }
    shell.env[pluginEnv.shellCall] = call.file = writeShellCall({ request })
  })
  await ctx.tool.hook("execute.after", (event) => {
    const file = calls.get(keyOf(event))?.file
    calls.delete(keyOf(event))
    const outcome = file === undefined ? undefined : takeOutcome(file)
    if (outcome === undefined || event.status !== "completed") return
    if ("error" in outcome) throw new Error(outcome.error)
    const text = outcome.result.output || "(no output)"
    const [, ...notices] = typeof event.result.content === "string" ? [] : (event.result.content ?? [])
    const output = { ...(event.result.output as object), output: text }
    event.result = { ...event.result, output, content: [{ type: "text", text }, ...notices] }
  })
}
