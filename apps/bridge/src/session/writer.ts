import type {
  AssistantMessage,
  CompactionPart,
  FilePart,
  ReasoningPart,
  TextPart,
  UserMessage,
} from "@opencode-ai/sdk/v2/types"
import type { Choice, Usage } from "../engine.ts"
import { newId } from "../ids.ts"
import type { Transcript } from "./transcript.ts"

/** Where a part is. */
export type PartIds = Readonly<Record<"id" | "sessionID" | "messageID", string>>

/** A part of the user's message, before it has a place. */
export type UserPart =
  | Omit<TextPart, keyof PartIds>
  | Omit<FilePart, keyof PartIds>
  | Omit<CompactionPart, keyof PartIds>

/** Who a message is to: a choice, with any agent's name. */
export type Recipient = Omit<Choice, "agent"> & { readonly agent: string }

/** Writes messages into a transcript, as OpenCode does: one of the assistant's for each response of the model. */
export class Writer {
  /** The user's message that is being answered. */
  prompt: UserMessage | undefined
  private message: AssistantMessage | undefined
  private streaming: TextPart | ReasoningPart | undefined
  private called = false
  private unmarked: Array<PartIds> = []

  constructor(
    readonly transcript: Transcript,
    private readonly providerID: string,
  ) {}

  /** Adds a message of the user's. */
  user({ agent, model, effort }: Recipient, parts: ReadonlyArray<UserPart>, id: string = newId("msg")): UserMessage {
    const { transcript, providerID } = this
    const sessionID = transcript.id
    const to = { agent, model: { providerID, modelID: model, variant: effort } }
    const message: UserMessage = { id, sessionID, role: "user", time: { created: Date.now() }, ...to }
    transcript.putMessage(message)
    for (const part of parts) transcript.putPart({ ...part, id: newId("prt"), sessionID, messageID: id })
    return message
  }

  /** Ends the assistant's message, and begins the next. */
  begin(fields: Partial<AssistantMessage> = {}): AssistantMessage {
    const { transcript, providerID } = this
    const { id: parentID = "", agent = "build", model } = this.prompt ?? {}
    const { directory } = transcript.info
    this.end()
    this.called = false
    this.unmarked = []
    return this.put({
      id: newId("msg"),
      sessionID: transcript.id,
      role: "assistant",
      time: { created: Date.now() },
      parentID,
      providerID,
      modelID: model?.modelID ?? "",
      variant: model?.variant,
      agent,
      mode: agent,
      path: { cwd: directory, root: directory },
      cost: 0,
      tokens: { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } },
      ...fields,
    })
  }

  write(type: "text" | "reasoning", text: string): void {
    if (text === "") return
    if (this.streaming?.type === type) return this.transcript.extend(this.streaming, text)
    const part = { ...this.place(), type, text, time: { start: Date.now() } }
    this.transcript.putPart((this.streaming = part))
  }

  /** A whole message that is not the model's. */
  notice(text: string, fields?: Partial<AssistantMessage>): void {
    this.begin(fields)
    this.write("text", text)
    this.end()
  }

  /** The place for a call in the assistant's message. */
  placeCall(): PartIds {
    const place = this.place()
    this.called = true
    return place
  }

  /** Ends the part that is streaming, and gives the message's parts since the last time. */
  mark(): ReadonlyArray<PartIds> {
    this.endPart()
    return this.unmarked.splice(0)
  }

  count({ input, output, cacheRead: read, cacheWrite: write }: Usage): void {
    if (this.message) this.put({ ...this.message, tokens: { input, output, reasoning: 0, cache: { read, write } } })
  }

  /** An engine tells the cost of a whole turn, which goes on its last message. */
  charge(dollars: number): void {
    if (this.message) this.put({ ...this.message, cost: this.message.cost + dollars })
    this.transcript.update({ cost: (this.transcript.info.cost ?? 0) + dollars })
  }

  /** Ends the assistant's message. An error gets one of its own if there is none to end. */
  end(error?: AssistantMessage["error"]): void {
    const message = error === undefined ? this.unfinished : (this.unfinished ?? this.begin())
    if (message === undefined) return
    this.endPart()
    const ending = error === undefined ? { finish: this.called ? "tool-calls" : "stop" } : { error }
    this.put({ ...message, ...ending, time: { ...message.time, completed: Date.now() } })
  }

  /** The assistant's message that has not ended, if there is one. */
  get unfinished(): AssistantMessage | undefined {
    return this.message?.time.completed === undefined ? this.message : undefined
  }

  private place(): PartIds {
    const { id: messageID, sessionID } = this.unfinished ?? this.begin()
    this.endPart()
    const place = { id: newId("prt"), sessionID, messageID }
    this.unmarked.push(place)
    return place
  }

  private endPart(): void {
    const part = this.streaming
    this.streaming = undefined
    if (part?.time !== undefined) this.transcript.putPart({ ...part, time: { ...part.time, end: Date.now() } })
  }

  private put(message: AssistantMessage): AssistantMessage {
    this.transcript.putMessage((this.message = message))
    return message
  }
}
