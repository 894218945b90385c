// Feeds the trace of a run: its actions, the model's requests and what the server says of its sessions.
import { inspect } from "node:util"
import { type Llm, type LlmRequest, quoteResponse } from "@drive/llm"
import type { SessionNews } from "@drive/opencode"
import { summaryOf } from "@drive/process"
import type { Noted, TraceRecorder } from "@drive/trace"
import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Result from "effect/Result"
import type { Action, Interceptor } from "../actions.ts"
import { soughtBy } from "./missed.ts"

const WithinAction = Context.Reference<boolean>("opencode-drive/WithinAction", { defaultValue: () => false })

const show = (value: unknown, breakLength = Infinity): string =>
  typeof value === "string" && value.length < 200
    ? JSON.stringify(value)
    : inspect(value, { breakLength, depth: 4, compact: breakLength === Infinity || 3, maxArrayLength: 30 })

/** Outputs that are not valid are refused by the operation, with a better error than quoting them would throw. */
function argumentsOf({ name, args }: Action, breakLength?: number): string {
  const quoted = /^llm\.(queue|send)$/.test(name) && Result.try(() => quoteResponse(args as ReadonlyArray<Llm.Output>))
  if (quoted && Result.isSuccess(quoted)) return quoted.success
  const given = args.slice(0, args.findLastIndex((arg) => arg !== undefined) + 1)
  return given.map((arg) => show(arg, breakLength)).join(", ")
}

/** Notes each action. What a wait's predicate reads, over and over, is part of that wait. */
export const followActions =
  (trace: TraceRecorder): Interceptor =>
  (action, operation) =>
    Effect.flatMap(WithinAction, (within) => {
      const { name, kind, tui, site } = action
      if (within && kind === "read") return operation
      const [given, sought] = [argumentsOf(action), soughtBy(action)]
      const entry = trace.begin({
        lane: name.startsWith("network.") ? "network" : "action",
        title: `${name}(${given})`,
        sought: typeof sought === "string" ? sought.slice(0, 200) : undefined,
        tui,
        site,
      })
      if (given.length > 150) trace.add(entry, { label: "Arguments", text: argumentsOf(action, 60) })
      const end = (exit: Exit.Exit<unknown, unknown>): void => {
        if (Exit.isFailure(exit))
          return Cause.hasInterruptsOnly(exit.cause)
            ? trace.end(entry)
            : trace.end(entry, summaryOf(Cause.squash(exit.cause)))
        if (/^(string|number|boolean)$/.test(typeof exit.value))
          trace.add(entry, { label: "Result", text: String(exit.value) })
        trace.end(entry)
      }
      return Effect.onExit(Effect.provideService(operation, WithinAction, true), (exit) => Effect.sync(() => end(exit)))
    })

function subjectOf({ kind, lastUserMessage, toolResults }: LlmRequest): string {
  if (kind !== "primary") return kind
  return toolResults.length > 0
    ? `result of ${toolResults.map(({ id }) => id).join(", ")}`
    : JSON.stringify(lastUserMessage.slice(0, 200))
}

/** Notes a request, and gives the listeners for its reply. */
export function followRequest(
  trace: TraceRecorder,
  request: LlmRequest,
): { output(output: Llm.Output): void; end(): void } {
  const { index, subagent } = request
  const entry = trace.begin({
    lane: "model",
    title: `Request ${index}${subagent ? " of a subagent" : ""}: ${subjectOf(request)}`,
    request: index,
  })
  let error: string | undefined
  return {
    output: (output) => {
      if (output.type === "error" || output.type === "disconnect") error = quoteResponse([output])
      trace.add(entry, { label: "Reply", text: output.type === "text" ? output.text : `${quoteResponse([output])}\n` })
    },
    end: () => trace.end(entry, error),
  }
}

/** Gives the listener for the steps of the server's sessions. */
export function followSteps(trace: TraceRecorder): (step: SessionNews) => void {
  const open = new Map<string, Noted>()
  return ({ id, lane, title, input, output, error, ended }) => {
    const entry = open.get(id) ?? (title === undefined ? undefined : trace.begin({ lane, title }))
    if (entry === undefined) return
    open.set(id, entry)
    if (input !== undefined && !entry.details.has("Input")) trace.add(entry, { label: "Input", text: show(input, 60) })
    trace.add(entry, { label: lane === "prompt" ? "Answer" : "Output", text: output ?? "" })
    if (!ended) return
    trace.end(entry, error)
    open.delete(id)
  }
}
