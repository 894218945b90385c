import { Signal } from "@drive/process"
import type { AssistantMessage, Todo, ToolPart } from "@opencode-ai/sdk/v2/types"
import type { ToolCall, EngineEvent, Result } from "../engine.ts"
import { showCall, showResult, textOf } from "./tool-views.ts"
import { aborted, failed, isOpen, type Transcript } from "./transcript.ts"
import { type Recipient, type PartIds, Writer } from "./writer.ts"

/** A call, with where it shows and the child session that it started. */
interface Tracked {
  readonly name: string
  readonly writer: Writer
  part: ToolPart
  child?: Writer
}

type Metadata = Readonly<Record<string, unknown>>

/** The part of a compaction in the user's message. */
export const compactionPart = (auto: boolean): { type: "compaction"; auto: boolean } => ({ type: "compaction", auto })

const recipientOf = ({ prompt }: Writer): Recipient => ({
  agent: prompt?.agent ?? "",
  model: prompt?.model.modelID ?? "",
})

/** Turns one conversation's events into its session's transcript, and those of its subagents into child sessions. */
export class Mirror {
  /** Notified when a call has its input. */
  readonly changes = new Signal()
  readonly root: Writer
  /** Set while the message being answered asks for a compaction. */
  compacting = false
  private readonly calls = new Map<string, Tracked>()
  private readonly children = new Map<string, Writer>()
  private readonly marks = new Map<string, { readonly writer: Writer; readonly parts: ReadonlyArray<PartIds> }>()

  constructor(
    transcript: Transcript,
    private readonly providerID: string,
    private readonly newChild: (title: string) => Transcript,
  ) {
    this.root = new Writer(transcript, providerID)
  }

  /** Whether a reply or a call has begun and not ended. */
  get isUnderWay(): boolean {
    return this.root.unfinished !== undefined || this.calls.size > 0
  }

  /** The part of a call that is running. */
  running(id: string): ToolPart | undefined {
    const part = this.calls.get(id)?.part
    return part?.state.status === "running" ? part : undefined
  }

  apply(event: EngineEvent): void {
    const writer = event.parent === undefined ? this.root : this.children.get(event.parent)
    if (writer === undefined) return
    switch (event.type) {
      case "step":
        writer.transcript.setStatus({ type: "busy" })
        return void writer.begin({ modelID: event.model })
      case "text":
      case "reasoning":
        return writer.write(event.type, event.text)
      case "call_start":
        return void this.track(writer, event)
      case "call":
        return this.start(writer, event)
      case "result":
        return event.background ? undefined : this.finish(event.id, event)
      case "task_end":
        if (this.calls.get(event.id)?.name === "Workflow") this.children.get(event.id)?.notice(event.summary)
        return this.finish(event.id, { output: event.summary, isError: event.failed })
      case "progress":
        return this.log(writer, event.text)
      case "mark":
        return void this.marks.set(event.id, { writer, parts: writer.mark() })
      case "retract":
        return event.marks.forEach((id) => this.retract(id))
      case "usage":
        return writer.count(event.usage)
      case "cost":
        return writer.charge(event.dollars)
      case "retry": {
        const { attempt, message, delayMs } = event
        return writer.transcript.setStatus({ type: "retry", attempt, message, next: Math.round(Date.now() + delayMs) })
      }
      case "notice":
        return writer.notice(event.text)
      case "compaction":
        return this.summarize(writer, event.summary)
      case "failure":
        return this.fail(writer, { name: "UnknownError", data: { message: event.message } })
      case "working":
        return undefined
    }
  }

  /** Gives a running call's view the input that is asked about, which a hook may have changed, and more metadata. */
  annotate(asked: ToolCall, metadata: Metadata = {}): void {
    const call = this.calls.get(asked.id)
    if (call?.part.state.status !== "running") return
    const { state } = call.part
    this.put(call, { ...state, input: showCall(asked).input, metadata: { ...state.metadata, ...metadata } })
  }

  /** Ends a call. Whatever comes for it later is passed over. */
  finish(id: string, result: Result): void {
    const call = this.calls.get(id)
    if (call === undefined) return
    const { state } = call.part
    this.calls.delete(id)
    // As in OpenCode, a command that ran has completed, whatever its exit code.
    if (state.status !== "running" || (result.isError && result.exit === undefined)) {
      this.put(call, failed(call.part, result.output).state)
    } else {
      const { input, title = "", time } = state
      const metadata = { ...state.metadata, ...showResult(call.name, input, result) }
      const ended = { ...time, end: Date.now() }
      this.put(call, { status: "completed", input, title, metadata, output: result.output, time: ended })
      if (call.part.tool === "todowrite") call.writer.transcript.putTodos(input.todos as Array<Todo>)
    }
    call.child?.end()
    call.child?.transcript.setStatus({ type: "idle" })
  }

  /** Ends all that is still under way, once the engine is at rest. */
  close(interrupted: boolean): void {
    for (const [id, { child, part }] of this.calls) {
      if (interrupted) child?.end(aborted)
      if (isOpen(part)) this.finish(id, { output: "Tool execution aborted", isError: true })
    }
    for (const child of this.children.values()) {
      child.end()
      child.transcript.setStatus({ type: "idle" })
    }
    if (interrupted) this.fail(this.root, aborted)
    this.root.end()
  }

  private retract(mark: string): void {
    const { writer, parts = [] } = this.marks.get(mark) ?? {}
    for (const { id, messageID } of parts) {
      // A result that came later would put the call back.
      for (const [callId, { part }] of this.calls)
        if (part.id === id) this.finish(callId, { output: "", isError: true })
      writer?.transcript.removePart(messageID, id)
    }
  }

  private fail(writer: Writer, error: AssistantMessage["error"]): void {
    writer.end(error)
    writer.transcript.report(error)
  }

  private put(call: Tracked, state: ToolPart["state"]): void {
    call.writer.transcript.putPart((call.part = { ...call.part, state }))
  }

  private track(writer: Writer, { id, name }: Omit<ToolCall, "input">): Tracked {
    const { tool } = showCall({ name, input: {} })
    const state = { status: "pending", input: {}, raw: "" } as const
    const call: Tracked = { name, writer, part: { ...writer.placeCall(), type: "tool", callID: id, tool, state } }
    this.calls.set(id, call)
    this.put(call, state)
    return call
  }

  private start(writer: Writer, given: ToolCall): void {
    if (this.running(given.id) !== undefined) return
    const call = this.calls.get(given.id) ?? this.track(writer, given)
    const { tool, title, input } = showCall(given)
    if (tool === "task") this.children.set(given.id, (call.child = this.spawn(writer, input)))
    const metadata = call.child ? { sessionId: call.child.transcript.id } : {}
    this.put(call, { status: "running", input, title, metadata, time: { start: Date.now() } })
    if (given.name === "ExitPlanMode") writer.write("text", textOf(given.input.plan))
    this.changes.notify()
  }

  private spawn(parent: Writer, input: Metadata): Writer {
    const agent = textOf(input.subagent_type) || "general"
    // The TUI finds the agent's name in this form of title, though only as one word.
    const title = `${textOf(input.description)} (@${/\w+/.exec(agent)?.[0] ?? "general"} subagent)`
    const child = new Writer(this.newChild(title), this.providerID)
    child.prompt = child.user({ ...recipientOf(parent), agent }, [{ type: "text", text: textOf(input.prompt) }])
    return child
  }

  /** A task's view shows the title of the last call in its child session, so each line of progress is a call. */
  private log(writer: Writer, title: string): void {
    writer.transcript.setStatus({ type: "busy" })
    const place = writer.placeCall()
    const time = { start: Date.now(), end: Date.now() }
    const state = { status: "completed", input: { now: title }, title, output: "", metadata: {}, time } as const
    writer.transcript.putPart({ ...place, type: "tool", callID: place.id, tool: "progress", state })
  }

  private summarize(writer: Writer, summary: string): void {
    const { prompt } = writer
    writer.end()
    if (!this.compacting) writer.prompt = writer.user(recipientOf(writer), [compactionPart(true)])
    writer.notice(summary, { summary: true, agent: "compaction", mode: "compaction" })
    writer.prompt = prompt
  }
}
