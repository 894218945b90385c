import { Readable, Writable } from "node:stream"
import * as Acp from "@agentclientprotocol/sdk"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import manifest from "../../package.json" with { type: "json" }
import { attempt, type Fallible, refuse } from "../errors.ts"
import { statedUsage, Updates } from "./acp-updates.ts"
import { type Assist, startV1 } from "./acp-v1.ts"
import { type Child, startChild } from "./child.ts"
import { recounted } from "./recount.ts"
import { type Report, requireKnown, splitModel, stopMs, type Transport, type Turn, used } from "./transport.ts"

type Options = ReadonlyArray<Acp.SessionConfigOption>

function connect({ child }: Child, updates: Updates): Acp.ClientContext {
  const stream = Acp.ndJsonStream(
    Writable.toWeb(child.stdin),
    Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>,
  )
  return Acp.client({ name: manifest.name })
    .onNotification("session/update", ({ params }) => updates.receive(params.update))
    .onRequest("session/request_permission", ({ params }) => updates.answer(params))
    .connect(stream).agent
}

function valuesOf(options: Options, id: string): ReadonlyArray<string> {
  const option = options.find((each) => each.id === id)
  if (option?.type !== "select") return []
  return option.options.flatMap((entry) => ("options" in entry ? entry.options : [entry])).map(({ value }) => value)
}

const openSession = Effect.fnUntraced(function* (
  agent: Acp.ClientContext,
  turn: Turn,
  report: Report,
): Effect.fn.Return<string, Error> {
  const { sessionID } = turn
  const place = { cwd: turn.directory, mcpServers: [] }
  const { sessionId, configOptions } = yield* attempt<Acp.NewSessionResponse>("open a session", async () => {
    await agent.request("initialize", { protocolVersion: Acp.PROTOCOL_VERSION, clientCapabilities: {} })
    if (sessionID === undefined) return agent.request("session/new", place)
    return { ...(await agent.request("session/resume", { ...place, sessionId: sessionID })), sessionId: sessionID }
  })
  report({ type: "session", id: sessionId })
  let options: Options = configOptions ?? []
  const model = turn.model === undefined ? undefined : splitModel(turn.model)
  const choices = [
    ["agent", "mode", turn.agent],
    ["model", "model", model?.name],
    ["variant", "effort", model?.variant],
  ] as const
  for (const [what, configId, value] of choices) {
    if (value === undefined) continue
    yield* requireKnown(what, value, valuesOf(options, configId))
    const set = attempt<Acp.SetSessionConfigOptionResponse>(`choose the ${what}`, () =>
      agent.request("session/set_config_option", { sessionId, configId, value }),
    )
    options = (yield* set).configOptions
  }
  const name = options.find(({ id }) => id === "model")?.currentValue
  if (typeof name === "string") report({ type: "model", name })
  return sessionId
})

const finishes: Partial<Record<Acp.StopReason, string>> = { max_tokens: "length", refusal: "content-filter" }

/** ACP would take a text that starts with a slash for a command. A word joiner in front keeps it a prompt. */
const asPrompt = (text: string): string => (text.trimStart().startsWith("/") ? `\u2060${text}` : text)

const converse = Effect.fnUntraced(function* (
  child: Child,
  turn: Turn,
  report: Report,
  assist?: Assist,
): Effect.fn.Return<void, Error, Scope.Scope> {
  const updates = new Updates(turn.auto, report)
  const agent = connect(child, updates)
  const sessionId = yield* openSession(agent, turn, report)
  const assisted = assist && (yield* assist(sessionId))
  const prompted = agent.request("session/prompt", {
    sessionId,
    prompt: [{ type: "text", text: asPrompt(turn.prompt) }],
  })
  const cancel = Effect.andThen(
    attempt("cancel", () => Promise.all([agent.notify("session/cancel", { sessionId }), prompted])),
    assisted ?? Effect.void,
  )
  const answered = yield* attempt("get an answer", () => prompted).pipe(
    Effect.onInterrupt(() => Effect.ignore(Effect.timeout(cancel, stopMs))),
  )
  if (assisted === undefined) report(used(statedUsage(answered)))
  else yield* Effect.ignore(Effect.timeout(assisted, stopMs))
  report({ type: "finish", reason: finishes[answered.stopReason] ?? "stop" })
  // ACP cannot give a reason with a refusal, and OpenCode takes one without a reason as the end of the turn.
  if (answered.stopReason === "cancelled" && !updates.refusedAny) yield* refuse("OpenCode interrupted the turn.")
})

/** When the connection breaks because OpenCode is ending, its last words say more than the SDK's error does. */
const explain = (child: Child, error: Error): Fallible<never> =>
  child.child.stdout.readable
    ? Effect.fail(error)
    : Effect.timeoutOrElse(Effect.flatMap(child.closed, child.failure), {
        duration: stopMs,
        orElse: () => Effect.fail(error),
      })

const onV1: Transport = Effect.fnUntraced(function* (turn, report) {
  const { child, assist } = yield* startV1(turn, report)
  yield* Effect.catch(converse(child, turn, report, assist), (error) => explain(child, error))
})

const onV2: Transport = Effect.fnUntraced(function* (turn, report) {
  const child = yield* startChild(turn, ["acp"])
  yield* Effect.catch(converse(child, turn, report), (error) => explain(child, error))
})

const transports: Readonly<Record<Turn["program"]["generation"], Transport>> = { 1: onV1, 2: recounted(onV2) }

/** One `opencode acp` for the turn. */
export const acp: Transport = (turn, report) => transports[turn.program.generation](turn, report)
