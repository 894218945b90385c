import { stripVTControlCharacters } from "node:util"
import type { Endpoint } from "@drive/opencode/launch"
import { onLines } from "@drive/process"
import type { Part } from "@opencode-ai/sdk/v2/client"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import { type DelegateError, refuse } from "../errors.ts"
import type { Flags } from "../generations/generation.ts"
import { generationOf } from "../generations/index.ts"
import type { Deliver } from "../server/session.ts"
import { type Child, startChild } from "./child.ts"
import { recounted } from "./recount.ts"
import { errorText, type Report, stopMs, type Transport, type Turn } from "./transport.ts"
import { reportPart } from "./v1-parts.ts"

interface Line {
  readonly type: string
  readonly sessionID: string
  readonly part?: Part
  readonly error?: object
}

function argumentsFor(turn: Turn, url?: string): ReadonlyArray<string> {
  const { program, agent, sessionID, title, auto } = turn
  const flags: Flags = {
    format: "json",
    ...generationOf(program).runFlags(turn, url),
    auto,
    agent,
    ...(sessionID === undefined ? { title } : { session: sessionID }),
  }
  const given = Object.entries(flags).filter(([, value]) => value !== undefined && value !== false)
  return ["run", ...given.map(([name, value]) => (value === true ? `--${name}` : `--${name}=${value}`))]
}

/** Refusals are not among the events. They are warnings, of as many lines as the command has. */
function refusalReader(report: Report): (line: string) => void {
  let open = ""
  return (line) => {
    open = open !== "" ? `${open}\n${line}` : line.includes("permission requested: ") ? line : ""
    if (!line.endsWith("; auto-rejecting")) return
    const [, action, resource = ""] = /permission requested: (\S+) \((.*)\); auto-rejecting$/s.exec(open) ?? []
    if (action !== undefined) report({ type: "refused", ask: { action, resources: [resource] } })
    open = ""
  }
}

function parseLine(text: string): Line | undefined {
  try {
    return text.startsWith('{"type":') ? (JSON.parse(text) as Line) : undefined
  } catch {
    // A plugin may print anything.
    return undefined
  }
}

const interrupt = ({ child, closed }: Child): Effect.Effect<unknown> =>
  child.kill("SIGINT") ? Effect.timeoutOption(closed, stopMs) : Effect.void

const runOnce: Transport = Effect.fnUntraced(function* (turn, report) {
  const started = yield* startChild(turn, argumentsFor(turn))
  const { child, closed, failure } = started
  if (generationOf(turn.program).runTakesSigint) yield* Effect.addFinalizer(() => interrupt(started))
  const wrongAgent = Deferred.makeUnsafe<never, DelegateError>()
  const readRefusals = refusalReader(report)
  let error: string | undefined
  let recovered = false
  onLines(child.stderr, (raw) => {
    const line = stripVTControlCharacters(raw)
    const warning = /(agent ".*)\. Falling back to default agent$/.exec(line)
    if (warning !== null) Deferred.doneUnsafe(wrongAgent, refuse(`OpenCode says: ${warning[1]}.`))
    readRefusals(line)
  })
  onLines(child.stdout, (text) => {
    const line = parseLine(text)
    if (line?.sessionID) report({ type: "session", id: line.sessionID })
    if (line?.type === "error") error = errorText(line.error)
    if (line?.part === undefined) return
    const { part } = line
    // A step that ends after an error means that OpenCode has recovered, though it will still exit with 1.
    if (part.type === "step-finish" && error !== undefined && part.reason !== "error") {
      error = undefined
      recovered = true
    }
    if (part.type === "text") report({ type: "text", message: part.messageID, text: part.text })
    reportPart(part, report)
  })
  // As an argument, the prompt would gain quotes and show in the process list.
  child.stdin.end(turn.prompt)
  const status = yield* Effect.raceFirst(closed, Deferred.await(wrongAgent))
  if (error !== undefined) yield* refuse(error)
  if (status.code !== 0 && !(recovered && status.code === 1)) yield* failure(status)
})

/** One `opencode run` for the turn. */
export const run: Transport = recounted(runOnce)

/**
 * Sends a prompt to a running server with `opencode run`. The server's events tell how the turn goes, since an attached
 * `run` leaves out subagents, may exit before its last lines or with 0 after an error, and stops nothing when it ends.
 */
export const attachedRun = ({ url, password }: Endpoint): Deliver =>
  Effect.fnUntraced(function* (turn) {
    const { child, closed, failure } = yield* startChild(turn, argumentsFor(turn, url), password)
    let error: string | undefined
    onLines(child.stdout, (text) => {
      const line = parseLine(text)
      if (line?.type === "error") error = errorText(line.error)
    })
    child.stdin.end(turn.prompt)
    // It hears of the turn's end when we do, so its own end is a fault only if ours does not follow.
    return Effect.flatMap(closed, (status) =>
      Effect.delay(error === undefined ? failure(status) : refuse(error), stopMs),
    )
  })
