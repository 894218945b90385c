import type { Message, Part, Session } from "@opencode-ai/sdk/v2/types"
import * as Effect from "effect/Effect"
import { deleteAt, getJson, postJson } from "../api.ts"
import type { JsonObject } from "../json.ts"
import { simulatedModel } from "../simulated-model.ts"
import {
  noTokens,
  type RecordedPart,
  type SessionExport,
  type SessionFormat,
  type Transcript,
  unfinishedCall,
} from "../transcript.ts"
import { fromV1Input, vocabulary } from "./vocabulary.ts"

interface Export {
  readonly info: Session
  readonly messages: ReadonlyArray<{ readonly info: Message; readonly parts: ReadonlyArray<Part> }>
}

const model = { providerID: simulatedModel.provider, modelID: simulatedModel.id }

function readPart(part: Part): Array<RecordedPart> {
  if (part.type === "text" || part.type === "reasoning") return [{ type: part.type, text: part.text }]
  if (part.type !== "tool") return []
  const { state } = part
  const name = vocabulary.tool(part.tool)
  const input = fromV1Input(name, state.input as JsonObject) as JsonObject
  const output = state.status === "completed" ? state.output : state.status === "error" ? state.error : unfinishedCall
  const metadata = (("metadata" in state && state.metadata) || {}) as JsonObject
  return [{ type: "call", id: part.callID, name, input, output, metadata, failed: state.status !== "completed" }]
}

/** A compaction is a message of each role, and neither is a turn of the conversation. */
function readMessage({ info, parts }: Export["messages"][number]): Transcript["messages"] {
  const { id, time } = info
  if (info.role === "user") {
    const texts = parts.flatMap((part) => (part.type === "text" && !part.synthetic ? [part.text] : []))
    return texts.length === 0 ? [] : [{ role: "user", id, at: time.created, text: texts.join("\n") }]
  }
  if (info.summary) return []
  const { agent, finish, error, providerID, modelID } = info
  const { message = error?.name ?? "" } = (error?.data ?? {}) as { readonly message?: string }
  return [
    {
      role: "assistant",
      id,
      at: time.created,
      endedAt: info.time.completed ?? time.created,
      agent,
      model: { providerID, id: modelID },
      parts: parts.flatMap(readPart),
      finish,
      error: error && { message, aborted: error.name === "MessageAbortedError" },
    },
  ]
}

function writePart(part: RecordedPart, time: JsonObject): JsonObject {
  if (part.type !== "call") return { ...part, time }
  const { id, name, input, failed, output, metadata } = vocabulary.call(part)
  const outcome = failed
    ? { status: "error", error: output, metadata }
    : { status: "completed", title: "", output, metadata }
  return { type: "tool", callID: id, tool: name, state: { ...outcome, input, time } }
}

/** v1 orders messages and parts by their ids, which start with the time. These come before any that it makes. */
const idAt = (prefix: string, place: number): string => `${prefix}_${String(place).padStart(26, "0")}`

function write({ id: sessionID, title, at, messages }: Transcript): SessionExport {
  let parts = 0
  let parentID = idAt("msg", 0)
  const written = messages.map((message, place) => {
    const id = idAt("msg", place + 1)
    const own = (part: JsonObject): JsonObject => ({ ...part, id: idAt("prt", ++parts), sessionID, messageID: id })
    const shared = { id, sessionID, role: message.role }
    if (message.role === "user") {
      parentID = id
      const info = { ...shared, time: { created: message.at }, agent: "build", model }
      return { info, parts: [own({ type: "text", text: message.text })] }
    }
    const { agent, finish, error, at: start, endedAt: end } = message
    const info = {
      ...shared,
      time: { created: start, completed: end },
      parentID,
      providerID: message.model.providerID,
      modelID: message.model.id,
      mode: agent,
      agent,
      path: { cwd: "/", root: "/" },
      cost: 0,
      tokens: noTokens,
      finish,
      error: error && {
        name: error.aborted ? "MessageAbortedError" : "UnknownError",
        data: { message: error.message },
      },
    }
    return { info, parts: message.parts.map((part) => own(writePart(part, { start, end }))) }
  })
  const info = { id: sessionID, slug: "imported", title, version: "1", time: { created: at, updated: at } }
  return { info, messages: written }
}

/** v1's server has no import. It does take the events that a session is made of, from another server's log. */
const store: SessionFormat["store"] = Effect.fnUntraced(function* (endpoint, directory, exported) {
  const { info, messages } = exported as unknown as Export
  const { id: projectID } = yield* getJson<{ readonly id: string }>(endpoint, "/project/current")
  const elsewhere = { parentID: undefined, workspaceID: undefined, share: undefined, path: undefined, model: undefined }
  const session = { ...info, ...elsewhere, projectID, directory }
  const events = [
    ["session.created", { info: session }] as const,
    ...messages.flatMap(({ info: message, parts }) => [
      // The TUI goes on with the model of the last prompt.
      ["message.updated", { info: message.role === "user" ? { ...message, model } : message }] as const,
      ...parts.map((part) => ["message.part.updated", { part, time: message.time.created }] as const),
    ]),
  ].map(([type, data], seq) => ({
    id: idAt("evt", seq),
    aggregateID: info.id,
    seq,
    type: `${type}.1`,
    data: { sessionID: info.id, ...data },
  }))
  yield* postJson(endpoint, "/sync/replay", { directory, events })
})

/** v1's exports and sessions. */
export const sessions: SessionFormat = {
  read: (exported) => {
    const { info, messages } = exported as unknown as Export
    return { id: info.id, title: info.title, at: info.time.created, messages: messages.flatMap(readMessage) }
  },
  write,
  store,
  clear: Effect.fnUntraced(function* (endpoint) {
    const all = yield* getJson<ReadonlyArray<Session>>(endpoint, "/session")
    for (const { id } of all) yield* postJson(endpoint, `/session/${id}/abort`, {})
    for (const { id } of all.filter(({ parentID }) => !parentID)) yield* deleteAt(endpoint, `/session/${id}`)
  }),
  load: (endpoint, session) =>
    Effect.zipWith(
      getJson<Export["messages"]>(endpoint, `/session/${session}/message`),
      getJson<Readonly<Record<string, { readonly type: string }>>>(endpoint, "/session/status"),
      (messages, statuses) => ({
        running: (statuses[session]?.type ?? "idle") !== "idle",
        messages: messages.flatMap(readMessage),
      }),
    ),
  prompt: (endpoint, session, text) =>
    postJson(endpoint, `/session/${session}/message`, { model, parts: [{ type: "text", text }] }),
}
