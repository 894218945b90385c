// A session in neither generation's format, through which one generation opens the other's export, and a replay plays it.
import type * as Effect from "effect/Effect"
import type { Endpoint } from "./api.ts"
import type { OpenCodeError } from "./errors.ts"
import type { JsonObject } from "./json.ts"

/** A tool call with its outcome. Its name and input are in v2's words. */
export interface RecordedCall {
  readonly type: "call"
  readonly id: string
  readonly name: string
  readonly input: JsonObject
  readonly failed: boolean
  /** What the model was told. */
  readonly output: string
  /** What the TUI draws the call from. */
  readonly metadata: JsonObject
}

/** A piece of a reply. */
export type RecordedPart = { readonly type: "text" | "reasoning"; readonly text: string } | RecordedCall

/** What a user sent. */
export interface RecordedPrompt {
  readonly role: "user"
  readonly id: string
  readonly at: number
  readonly text: string
}

/** One response of the model. */
export interface RecordedReply {
  readonly role: "assistant"
  readonly id: string
  readonly at: number
  readonly endedAt: number
  readonly agent: string
  readonly model: { readonly providerID: string; readonly id: string }
  readonly parts: ReadonlyArray<RecordedPart>
  readonly finish: string | undefined
  /** Why it broke off, if it did. `aborted` is by the user's hand. */
  readonly error: { readonly message: string; readonly aborted: boolean } | undefined
}

/** The prompts and replies of a session. Times are milliseconds since 1970. */
export interface Transcript {
  readonly id: string
  readonly title: string
  readonly at: number
  readonly messages: ReadonlyArray<RecordedPrompt | RecordedReply>
}

/** What `opencode export` writes, in either generation. */
export interface SessionExport {
  readonly info: JsonObject
  readonly messages: ReadonlyArray<JsonObject>
}

/** What a running server has of a session. */
export interface SessionNow {
  readonly running: boolean
  /** Oldest first. Prompts that wait for their turn are among them. */
  readonly messages: Transcript["messages"]
}

/** One generation's exports and sessions. */
export interface SessionFormat {
  /** Throws on an export that lacks what every one has. */
  read(exported: SessionExport): Transcript
  write(transcript: Transcript): SessionExport
  /** Stores an export as a session of the project in `directory`, running nothing. */
  store(endpoint: Endpoint, directory: string, exported: SessionExport): Effect.Effect<void, OpenCodeError>
  /** Asks a server for a session. */
  load(endpoint: Endpoint, session: string): Effect.Effect<SessionNow, OpenCodeError>
  /** Stops and deletes every session. */
  clear(endpoint: Endpoint): Effect.Effect<void, OpenCodeError>
  /** Sends a prompt as plain text, and waits until the session is idle again. */
  prompt(endpoint: Endpoint, session: string, text: string): Effect.Effect<void, OpenCodeError>
}

/** What is told of a call that was still running when its session was exported. */
export const unfinishedCall = "The call had not ended when the session was exported."

/** A count of no tokens, as both generations write it. */
export const noTokens = { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } }
