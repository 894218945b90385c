import type { Event, ToolPart } from "@opencode-ai/sdk/v2/types"
import { sessionFailed, type SessionNews } from "../step.ts"

/** A call that has ended may be told of again, as when its output is pruned. It has no title then, and starts nothing. */
function callStep({ id, tool, callID, state }: ToolPart): SessionNews {
  const step = { id, lane: "tool", input: state.status === "pending" ? undefined : state.input } as const
  if (state.status === "completed") return { ...step, output: state.output, ended: true }
  if (state.status === "error") return { ...step, error: state.error, ended: true }
  return { ...step, title: `${tool} (${callID})` }
}

/** What an event says of a tool call, a prompt or a failure, if anything. */
export function stepOf({ type, properties: data }: Event): SessionNews | undefined {
  switch (type) {
    case "message.part.updated":
      return data.part.type === "tool" ? callStep(data.part) : undefined
    case "permission.asked":
      return { id: data.id, lane: "prompt", title: `Permission: ${data.permission} ${data.patterns.join(", ")}` }
    case "permission.replied":
      return { id: data.requestID, lane: "prompt", output: data.reply, ended: true }
    case "question.asked":
      return { id: data.id, lane: "prompt", title: `Question: ${data.questions[0]?.question}`, input: data.questions }
    case "question.replied":
      return { id: data.requestID, lane: "prompt", output: JSON.stringify(data.answers), ended: true }
    case "question.rejected":
      return { id: data.requestID, lane: "prompt", output: "dismissed", ended: true }
    case "session.error":
      return data.error === undefined || data.error.name === "MessageAbortedError"
        ? undefined
        : sessionFailed(`${data.error.name}: ${JSON.stringify(data.error.data.message ?? "")}`)
    default:
      return undefined
  }
}
