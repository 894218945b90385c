import type { Part } from "@opencode-ai/sdk/v2/client"
import { type Report, used } from "./transport.ts"

const toolStates = { running: "running", completed: "completed", error: "failed" } as const

/** Reports a tool call or the end of a step, in the form that v1's server and either generation's `run` give. */
export function reportPart(part: Part, report: Report): void {
  if (part.type === "step-finish") {
    report(used(part.tokens))
    report({ type: "finish", reason: part.reason })
  } else if (part.type === "tool" && part.state.status !== "pending") {
    const call = { id: part.id, name: part.tool, input: part.state.input }
    report({ type: "tool", call, state: toolStates[part.state.status] })
  }
}
