import { existsSync } from "node:fs"
import { relative, resolve } from "node:path"
import type { Json, JsonObject } from "../json.ts"
import { type CallOutput, type DynamicTool, effectiveName, type SimulatedTool } from "../protocol.ts"
import { fromV1Input } from "../v1/vocabulary.ts"
import { callDrive } from "./link.ts"
import { additionPatch, dataUrl, metadataOf } from "./results.ts"
import type { Registered } from "./v1-tool-list.ts"

type Question = { readonly permission: string; readonly patterns: Array<string>; readonly metadata: JsonObject }
type Progress = { readonly progress: JsonObject }

/** What v1 gives a plugin's tool, with what `through` adds. */
export interface PluginToolCall {
  readonly callID: string
  readonly sessionID: string
  readonly messageID: string
  readonly agent: string
  readonly directory: string
  readonly worktree: string
  readonly abort: AbortSignal
  readonly dynamic?: DynamicTool
  ask(request: (Question & { readonly always: Array<string> }) | Progress): Promise<void>
}

interface Result {
  readonly title?: string
  readonly output: string
  readonly metadata?: JsonObject
  readonly attachments?: ReadonlyArray<object>
}

/** A tool as a plugin declares it. */
export interface PluginTool {
  readonly description: string
  readonly args: JsonObject
  execute(input: Json, call: PluginToolCall): Promise<Result>
}

/** What a tool asks permission for, and how its result is shaped. */
interface Adapter<Input> {
  ask(input: Input, call: PluginToolCall): Question
  result(output: CallOutput, input: Input, call: PluginToolCall): Result
}

type BuiltInInput = Readonly<Record<"url" | "query" | "filePath" | "content", string>>

/** The required fields, questions and results of OpenCode's own tools, which its views expect. */
const builtIns: Record<Exclude<SimulatedTool, "shell">, Adapter<BuiltInInput> & { readonly fields: Array<string> }> = {
  webfetch: {
    fields: ["url"],
    ask: (input) => ({ permission: "webfetch", patterns: [input.url], metadata: input }),
    result: ({ output = "", contentType }, { url }) => ({
      title: contentType ? `${url} (${contentType})` : url,
      output,
    }),
  },
  websearch: {
    fields: ["query"],
    ask: (input) => ({ permission: "websearch", patterns: [input.query], metadata: input }),
    result: ({ output = "", provider }, { query }) => ({ title: query, output, metadata: { provider } }),
  },
  write: {
    fields: ["filePath", "content"],
    ask: ({ filePath, content }, { directory, worktree }) => {
      const filepath = resolve(directory, filePath)
      const metadata = { filepath, diff: additionPatch(filepath, content).patch }
      return { permission: "edit", patterns: [relative(worktree, filepath)], metadata }
    },
    result: ({ output = "Wrote file successfully." }, { filePath }, { directory, worktree }) => {
      const filepath = resolve(directory, filePath)
      const metadata = { diagnostics: {}, filepath, exists: existsSync(filepath) }
      return { title: relative(worktree, filepath), output, metadata }
    },
  },
}

const dynamicAdapter = (tool: DynamicTool): Adapter<unknown> => ({
  ask: () => ({ permission: tool.permission ?? effectiveName(tool), patterns: ["*"], metadata: {} }),
  result: (result) => {
    const { content = [], structured = null } = result
    return {
      output:
        content.length > 0
          ? content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n")
          : JSON.stringify(structured),
      attachments: content.flatMap((part) =>
        part.type === "file" ? [{ type: "file", mime: part.mime, url: dataUrl(part), filename: part.name }] : [],
      ),
      metadata: metadataOf(result),
    }
  },
})

async function run<Input>(name: string, adapter: Adapter<Input>, input: Json, call: PluginToolCall): Promise<Result> {
  const { callID: id, sessionID, messageID, agent } = call
  await call.ask({ ...adapter.ask(input as Input, call), always: ["*"] })
  const request = {
    name,
    input: call.dynamic ? input : fromV1Input(name, input),
    context: { id, sessionID, messageID, agent },
  }
  // v1 draws no progress of a built-in but the shell.
  const progress = (update: CallOutput): Promise<void> | undefined =>
    call.dynamic && call.ask({ progress: metadataOf(update) })
  const outcome = await callDrive(request, progress, call.abort)
  if ("error" in outcome) throw new Error(outcome.error)
  return adapter.result(outcome.result, input as Input, call)
}

/** The tool that takes the place of a built-in by having its name. */
export const simulatedTool = (name: Exclude<SimulatedTool, "shell">): PluginTool => ({
  description: `The ${name} tool, simulated.`,
  args: Object.fromEntries(builtIns[name].fields.map((field) => [field, { type: "string" }])),
  execute: (input, call) => run(name, builtIns[name], input, call),
})

/** The one registered tool that carries out every dynamic one. It is never offered itself. */
export const carrierTool: PluginTool = {
  description: "Do not use",
  args: { unused: { type: "null" } },
  execute: (input, call) =>
    call.dynamic === undefined
      ? Promise.reject(new Error("This tool cannot be called."))
      : run(effectiveName(call.dynamic), dynamicAdapter(call.dynamic), input, call),
}

/** A dynamic tool for v1's list. Of a call's functions v1 runs only `ask` for a plugin, so progress goes that way too. */
export const through = (carrier: Registered, dynamic: DynamicTool): Registered => ({
  ...carrier,
  id: effectiveName(dynamic),
  description: dynamic.description,
  jsonSchema: dynamic.inputSchema,
  execute: (input, call) => {
    const ask = (request: Question | Progress): unknown =>
      "progress" in request ? call.metadata({ metadata: request.progress }) : call.ask(request)
    const extended = { ...call, dynamic, ask }
    return carrier.execute(input, extended)
  },
})
