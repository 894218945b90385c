import { Llm, type LlmRequest } from "@drive/driver"
import { isObject, type Json, type JsonObject } from "@drive/opencode"
import * as Stream from "effect/Stream"
import { type ModelReply, stall } from "./step.ts"

/** v2 asks again until a summary has this heading. */
const summary = "## Objective\n\nKeep going."

/** Answers the model's requests as a walk's steps have said, and any other in a few words. */
export class WalkModel {
  /** The input schema of each tool that OpenCode has offered. */
  readonly tools = new Map<string, JsonObject>()
  /** How the reply that has stalled is to go on. */
  resumed: ModelReply = []
  private readonly prepared = new Map<string, ModelReply>()
  private answers = 0

  /** Has the first request for a prompt answered so. */
  prepare(prompt: string, reply: ModelReply): void {
    this.prepared.set(prompt, reply)
  }

  readonly serve = ({ kind, subagent, lastUserMessage, body }: LlmRequest): Stream.Stream<Llm.Output> => {
    if (kind === "compaction") return Stream.make(Llm.text(summary))
    for (const tool of ((body as JsonObject).tools ?? []) as ReadonlyArray<{ readonly function: JsonObject }>) {
      const { name, parameters } = tool.function as Readonly<Record<string, Json>>
      if (typeof name === "string" && isObject(parameters)) this.tools.set(name, parameters)
    }
    const [prompt, reply] = [...this.prepared].find(([text]) => !subagent && lastUserMessage.includes(text)) ?? []
    if (prompt !== undefined) this.prepared.delete(prompt)
    return this.play(reply ?? [Llm.text(`Very well. R${++this.answers}`)])
  }

  private play(reply: ModelReply): Stream.Stream<Llm.Output> {
    const last = reply.at(-1)
    const stalls = last?.type === "gate" && last.name === stall
    const outputs = Stream.fromIterable(reply)
    return stalls
      ? Stream.concat(
          outputs,
          Stream.suspend(() => this.play(this.resumed)),
        )
      : outputs
  }
}
