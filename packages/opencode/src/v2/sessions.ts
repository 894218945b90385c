import type {
  SessionInboxInfo,
  SessionInfo,
  SessionMessageAssistant,
  SessionMessageInfo,
  SessionTransferData,
} from "@opencode/client"
import * as Effect from "effect/Effect"
import { deleteAt, getJson, postJson } from "../api.ts"
import type { JsonObject } from "../json.ts"
import { simulatedModel } from "../simulated-model.ts"
import { noTokens, type RecordedPart, type SessionFormat, type Transcript, unfinishedCall } from "../transcript.ts"

function readPart(part: SessionMessageAssistant["content"][number]): RecordedPart {
  if (part.type !== "tool") return { type: part.type, text: part.text }
  const { id, name, state } = part
  const call = { type: "call", id, name, failed: state.status !== "completed" } as const
  if (state.status === "streaming") return { ...call, input: {}, metadata: {}, output: unfinishedCall }
  const { input, metadata = {} } = state
  if (state.status === "running") return { ...call, input, metadata, output: unfinishedCall }
  if (state.status === "error") return { ...call, input, metadata, output: state.error.message }
  const output = state.content.flatMap((piece) => (piece.type === "text" ? [piece.text] : [])).join("\n")
  // v1 draws a shell's output from its metadata.
  return { ...call, input, metadata: name === "shell" ? { output, ...metadata } : metadata, output }
}

function readMessage(message: SessionMessageInfo): Transcript["messages"] {
  const { id, time } = message
  if (message.type === "user") return [{ role: "user", id, at: time.created, text: message.text }]
  if (message.type !== "assistant") return []
  const { agent, model, finish, content, error } = message
  const times = { at: time.created, endedAt: message.time.completed ?? time.created }
  const failure = error && { message: error.message, aborted: error.type === "aborted" }
  return [{ role: "assistant", id, ...times, agent, model, finish, parts: content.map(readPart), error: failure }]
}

function writePart(part: RecordedPart, time: JsonObject): JsonObject {
  if (part.type !== "call") return { ...part, ...(part.type === "reasoning" && { time }) }
  const { id, name, input, metadata, failed, output } = part
  const outcome = failed
    ? { status: "error", error: { type: "tool.execution", message: output } }
    : { status: "completed", content: [{ type: "text", text: output }] }
  return { type: "tool", id, name, time, state: { ...outcome, input, metadata } }
}

const finishes = ["stop", "length", "tool-calls", "content-filter", "error"]

function writeMessage(message: Transcript["messages"][number]): JsonObject {
  const { id, at } = message
  if (message.role === "user") return { type: "user", id, time: { created: at }, text: message.text }
  const { agent, model, parts, finish, error, endedAt } = message
  const time = { created: at, completed: endedAt }
  return {
    type: "assistant",
    id,
    time,
    agent,
    model: { ...model },
    content: parts.map((part) => writePart(part, time)),
    finish: finishes.find((known) => known === finish),
    error: error && { type: error.aborted ? "aborted" : "unknown", message: error.message },
  }
}

const load: SessionFormat["load"] = Effect.fnUntraced(function* (endpoint, session) {
  const get = <A>(path: string) => Effect.map(getJson<{ readonly data: A }>(endpoint, path), ({ data }) => data)
  // A prompt moves from the inbox to the messages, so in this order none is missed.
  const inbox = yield* get<ReadonlyArray<SessionInboxInfo>>(`/api/session/${session}/inbox`)
  const latest = yield* get<ReadonlyArray<SessionMessageInfo>>(`/api/session/${session}/message?limit=200`)
  const waiting = inbox.flatMap((item): Transcript["messages"] =>
    item.type === "user" && !latest.some(({ id }) => id === item.id)
      ? [{ role: "user", id: item.id, at: item.time.created, text: item.payload.text }]
      : [],
  )
  const running = session in (yield* get<object>("/api/session/active"))
  return { running, messages: [...latest.toReversed().flatMap(readMessage), ...waiting] }
})

/** v2's exports and sessions. */
export const sessions: SessionFormat = {
  read: (exported) => {
    const { info, messages } = exported as unknown as SessionTransferData
    return { id: info.id, title: info.title ?? "", at: info.time.created, messages: messages.flatMap(readMessage) }
  },
  write: ({ id, title, at, messages }) => ({
    info: {
      id,
      title,
      projectID: "global",
      cost: 0,
      tokens: noTokens,
      time: { created: at, updated: at },
      location: { directory: "/" },
    },
    messages: messages.map(writeMessage),
  }),
  store: (endpoint, directory, { info, messages }) => {
    // Its parent is not in the export, and its model is not in the instance.
    const model = { providerID: simulatedModel.provider, id: simulatedModel.id }
    const alone = { ...info, parentID: undefined, fork: undefined, model }
    return postJson(endpoint, "/api/experimental/session/import", {
      info: alone,
      messages,
      location: { directory },
    }).pipe(
      // A database on disk has it from an earlier launch.
      Effect.catchIf(
        ({ body }) => body?.includes("ConflictError") === true,
        () => Effect.void,
      ),
    )
  },
  load,
  clear: Effect.fnUntraced(function* (endpoint) {
    const { data } = yield* getJson<{ readonly data: ReadonlyArray<SessionInfo> }>(endpoint, "/api/session")
    for (const { id } of data.filter(({ parentID }) => !parentID)) yield* deleteAt(endpoint, `/api/session/${id}`)
  }),
  prompt: (endpoint, session, text) =>
    Effect.andThen(
      postJson(endpoint, `/api/session/${session}/prompt`, { text }),
      postJson(endpoint, `/api/experimental/session/${session}/wait`, {}),
    ),
}
