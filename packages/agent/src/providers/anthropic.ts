import Anthropic from "@anthropic-ai/sdk"
import { isRecord } from "../input-schema.ts"
import { type Message, noUsage, type Part, type Usage } from "../messages.ts"
import { type Connection, parseArguments, type ProviderEvent, type ProviderRequest } from "./provider.ts"

const cached = { cache_control: { type: "ephemeral" } } as const

/** Other providers' ids can have characters that this one refuses. */
const safeId = (id: string): string => id.replace(/[^\w-]/g, "_")

function blocksOf(part: Part): Array<Anthropic.ContentBlockParam> {
  switch (part.type) {
    case "text":
      return part.text.trim() === "" ? [] : [part]
    case "reasoning":
      return part.signature ? [{ type: "thinking", thinking: part.text, signature: part.signature }] : []
    case "hidden_reasoning":
      return [{ type: "redacted_thinking", data: part.data }]
    case "tool_call":
      return [{ type: "tool_use", id: safeId(part.id), name: part.name, input: isRecord(part.input) ? part.input : {} }]
  }
}

/** The last message is marked, so that the next request finds all of this one in the cache. */
function turnsOf(message: Message, isLast: boolean): Array<Anthropic.MessageParam> {
  const mark = isLast ? cached : {}
  if (message.role === "user") return [{ role: "user", content: [{ type: "text", text: message.text, ...mark }] }]
  const results = message.results.map(({ id, output, isError }, at): Anthropic.ToolResultBlockParam => ({
    type: "tool_result",
    tool_use_id: safeId(id),
    content: output,
    is_error: isError,
    ...(at === message.results.length - 1 ? mark : {}),
  }))
  const turns: Array<Anthropic.MessageParam> = [
    { role: "assistant", content: message.parts.flatMap(blocksOf) },
    { role: "user", content: results },
  ]
  return turns.filter(({ content }) => content.length > 0)
}

const bodyOf = (
  { model, maxTokens = 32_000, effort }: Connection,
  { system, messages, tools }: ProviderRequest,
): Anthropic.MessageCreateParamsStreaming => ({
  model,
  max_tokens: maxTokens,
  stream: true,
  system: system.map((text, at) => ({ type: "text", text, ...(at === 0 ? cached : {}) })),
  messages: messages.flatMap((message, at) => turnsOf(message, at === messages.length - 1)),
  tools: tools.map(({ name, description, schema }) => ({ name, description, input_schema: schema })),
  ...(effort === undefined ? {} : { thinking: { type: "adaptive" }, output_config: { effort } }),
})

const updated = (usage: Usage, counts: Partial<Anthropic.MessageDeltaUsage> = {}): Usage => ({
  input: counts.input_tokens ?? usage.input,
  output: counts.output_tokens ?? usage.output,
  cacheRead: counts.cache_read_input_tokens ?? usage.cacheRead,
  cacheWrite: counts.cache_creation_input_tokens ?? usage.cacheWrite,
})

const reasons: Partial<Record<Anthropic.StopReason, "length" | "refusal">> = {
  max_tokens: "length",
  model_context_window_exceeded: "length",
  refusal: "refusal",
}

/** One response from Anthropic's Messages API. */
export async function* stream(connection: Connection, request: ProviderRequest): AsyncGenerator<ProviderEvent> {
  const client = new Anthropic({
    apiKey: connection.apiKey,
    baseURL: connection.baseUrl,
    maxRetries: 0,
    logLevel: "off",
  })
  let usage = noUsage
  let call: { readonly id: string; readonly name: string; json: string } | undefined
  for await (const event of await client.messages.create(bodyOf(connection, request), { signal: request.signal })) {
    if (event.type === "message_start") usage = updated(usage, event.message.usage)
    else if (event.type === "content_block_start") {
      const block = event.content_block
      if (block.type === "redacted_thinking") yield { type: "hidden_reasoning", data: block.data }
      if (block.type !== "tool_use") continue
      call = { id: block.id, name: block.name, json: "" }
      yield { type: "tool_input_start", id: block.id, name: block.name }
    } else if (event.type === "content_block_delta") {
      const { delta } = event
      if (delta.type === "text_delta") yield { type: "text_delta", text: delta.text }
      else if (delta.type === "thinking_delta") yield { type: "reasoning_delta", text: delta.thinking }
      else if (delta.type === "signature_delta") yield { type: "reasoning_signature", signature: delta.signature }
      else if (delta.type === "input_json_delta" && call !== undefined) call.json += delta.partial_json
    } else if (event.type === "content_block_stop" && call !== undefined) {
      yield { type: "tool_call", id: call.id, name: call.name, input: parseArguments(call.json) }
      call = undefined
    } else if (event.type === "message_delta") {
      usage = updated(usage, event.usage)
      const reason = event.delta.stop_reason
      if (reason) yield { type: "finish", reason: reasons[reason] ?? "complete", usage }
    }
  }
}
