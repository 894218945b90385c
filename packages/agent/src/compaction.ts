import * as Effect from "effect/Effect"
import { ProviderError } from "./errors.ts"
import { clip, type Message } from "./messages.ts"
import type { ProviderRequest, ToolSpec } from "./providers/provider.ts"
import { respond, withRetries } from "./response.ts"
import type { Turn } from "./runtime.ts"

/** Shares of the context window: where compaction starts, what truncation must reach to be enough, and what stays verbatim. */
const share = { start: 0.8, enough: 0.6, recent: 0.25 }
const truncatedOutput = 500
const mostFailures = 3
const usualTokensPerCharacter = 0.25

const instructions = `Summarize the transcript of an agent's work so that the agent can go on from your summary alone. Keep: what the user \
asked for and ruled out, decisions and their reasons, the files read or changed, errors and their fixes, and what is left to do. \
Give exact names and paths. Reply with the summary only.`

/** The size of a request, or of any part of one. */
export const charactersOf = (value: Omit<ProviderRequest, "signal"> | Message): number => JSON.stringify(value).length

function tokensPerCharacter({ conversation: { measured } }: Turn): number {
  return measured === undefined || measured.tokens === 0
    ? usualTokensPerCharacter
    : measured.tokens / measured.characters
}

function fullness(turn: Turn, tools: ReadonlyArray<ToolSpec>): number {
  const { runtime, conversation } = turn
  const characters = charactersOf({ system: runtime.system, messages: conversation.messages, tools })
  return (characters * tokensPerCharacter(turn)) / runtime.provider.contextWindow
}

/** Where the messages that stay verbatim begin. The last one always stays. */
function startOfRecent(turn: Turn): number {
  const { messages } = turn.conversation
  let room = (turn.runtime.provider.contextWindow * share.recent) / tokensPerCharacter(turn)
  const firstTooOld = messages.findLastIndex((message) => (room -= charactersOf(message)) < 0)
  return Math.min(firstTooOld + 1, messages.length - 1)
}

function truncate({ conversation, emit }: Turn, end: number): void {
  const isLong = (message: Message): boolean =>
    message.role === "assistant" && message.results.some(({ output }) => output.length > truncatedOutput)
  if (!conversation.messages.slice(0, end).some(isLong)) return
  conversation.messages = conversation.messages.map((message, at) => {
    if (at >= end || message.role === "user") return message
    return {
      ...message,
      results: message.results.map((result) => ({ ...result, output: clip(result.output, truncatedOutput) })),
    }
  })
  emit({ type: "compaction", stage: "truncated" })
}

function transcriptOf(message: Message): ReadonlyArray<string> {
  if (message.role === "user") return [`User: ${message.text}`]
  return message.parts.flatMap((part) => {
    if (part.type === "text") return [`Agent: ${part.text}`]
    if (part.type !== "tool_call") return []
    const output = message.results.find(({ id }) => id === part.id)?.output
    return [`Agent called ${part.name} ${clip(JSON.stringify(part.input), truncatedOutput)}\nResult: ${output}`]
  })
}

const summarize = Effect.fnUntraced(function* (turn: Turn, end: number): Effect.fn.Return<void, ProviderError> {
  const { conversation, runtime } = turn
  const room = (runtime.provider.contextWindow * share.enough) / Math.min(tokensPerCharacter(turn), 1)
  const text = clip(
    conversation.messages.slice(0, end).flatMap(transcriptOf).join("\n\n"),
    Math.max(room, truncatedOutput),
  )
  const ask = Effect.suspend(() => {
    let said = ""
    return respond(turn, { system: [instructions], messages: [{ role: "user", text }], tools: [] }, (event) =>
      Effect.sync(() => void (said += event.type === "text_delta" ? event.text : "")),
    ).pipe(Effect.map(({ reason }) => (reason === "complete" ? said.trim() : "")))
  })
  const summary = yield* withRetries(turn, ask)
  if (summary === "") return yield* new ProviderError({ message: "The model gave no complete summary." })
  const opening: Message = { role: "user", text: `A summary of the conversation so far:\n\n${summary}` }
  conversation.messages = [opening, ...conversation.messages.slice(end)]
  conversation.measured = undefined
  conversation.summaryFailures = 0
  turn.emit({ type: "compaction", stage: "summarized", summary })
})

const trySummarize = (turn: Turn, end: number): Effect.Effect<void> =>
  end < 1 || turn.conversation.summaryFailures >= mostFailures
    ? Effect.void
    : Effect.catch(summarize(turn, end), (error) => {
        const last = ++turn.conversation.summaryFailures === mostFailures
        const message = last
          ? `${error.message} That is ${mostFailures} in a row, so no more are tried.`
          : error.message
        return Effect.sync(() => turn.emit({ type: "compaction", stage: "failed", message }))
      })

/** If the context is nearly full, truncates old tool results and, if that is not enough, summarizes the old messages. */
export const compactIfFull = (turn: Turn, tools: ReadonlyArray<ToolSpec>): Effect.Effect<void> =>
  Effect.suspend(() => {
    if (fullness(turn, tools) < share.start) return Effect.void
    const end = startOfRecent(turn)
    truncate(turn, end)
    return fullness(turn, tools) < share.enough ? Effect.void : trySummarize(turn, end)
  })

/** Truncates and summarizes all but the last `keep` messages, however full the context is. */
export const compactNow = (turn: Turn, keep: number): Effect.Effect<void> =>
  Effect.suspend(() => {
    const end = turn.conversation.messages.length - keep
    truncate(turn, end)
    return trySummarize(turn, end)
  })

/** Whether the provider refused a request for its size. */
export const isOverflow = ({ status, message }: ProviderError): boolean =>
  status === 413 || (status === 400 && /prompt is too long|context[ _](length|window|limit|size)/i.test(message))
