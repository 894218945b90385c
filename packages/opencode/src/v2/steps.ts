import type { OpenCodeEvent } from "@opencode/client"
import { sessionFailed, type SessionNews } from "../step.ts"

/** Sessions may use the same id for a call. */
const call = ({ sessionID, id }: Readonly<Record<"sessionID" | "id", string>>): SessionNews => ({
  id: `${sessionID} ${id}`,
  lane: "tool",
})

/** What an event says of a tool call, a prompt or a failure, if anything. */
export function stepOf({ type, data }: OpenCodeEvent): SessionNews | undefined {
  switch (type) {
    case "session.tool.input.started":
      return { ...call(data), title: `${data.name} (${data.id})` }
    case "session.tool.called":
      return { ...call(data), input: data.input }
    case "session.tool.success": {
      const output = data.content.map((part) => (part.type === "text" ? part.text : `[${part.type}]`)).join("\n")
      return { ...call(data), output, ended: true }
    }
    case "session.tool.failed":
      return { ...call(data), error: data.error.message, ended: true }
    case "permission.asked":
      return { id: data.id, lane: "prompt", title: `Permission: ${data.action} ${data.resources.join(", ")}` }
    case "permission.replied":
      return { id: data.requestID, lane: "prompt", output: data.reply, ended: true }
    case "form.created":
      return { id: data.form.id, lane: "prompt", title: `Question: ${data.form.title}`, input: data.form.fields }
    case "form.replied":
      return { id: data.id, lane: "prompt", output: JSON.stringify(data.answer), ended: true }
    case "form.cancelled":
      return { id: data.id, lane: "prompt", output: "dismissed", ended: true }
    case "session.execution.failed":
      return sessionFailed(data.error.message)
    default:
      return undefined
  }
}
