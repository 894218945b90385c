import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { attempt, type Fallible, refuse } from "../errors.ts"
import { requireKnown, splitModel, stopMs, type Turn, type Usage } from "../transports/transport.ts"

/** What the model is told when a permission is refused. With a reason, OpenCode lets the turn go on. */
export const refusal = "Nobody is here to approve this, so it was refused. Do what you can without it, and say so."

/** What the model is told when it asks a question. */
export const noAnswer = "Nobody is here to answer. Make a sensible choice, and say which."

/** What a server offers in a directory. */
export interface Catalog {
  readonly agents: ReadonlyArray<string>
  /** The variants of each `provider/model`. */
  readonly models: ReadonlyMap<string, ReadonlyArray<string>>
}

/** What a server has stored of its sessions. */
export interface History {
  /** The sessions of a session's subagents. */
  readonly children: (sessionID: string) => Promise<ReadonlyArray<string>>
  /** The usage of each request that a session has made since a time. */
  readonly usage: (sessionID: string, since: number) => Promise<ReadonlyArray<Usage>>
}

/** Fails if the turn names an agent or a model that the server lacks. */
export const checkChoices = Effect.fnUntraced(function* (
  turn: Turn,
  { agents, models }: Catalog,
): Effect.fn.Return<void, Error> {
  yield* requireKnown("agent", turn.agent, agents)
  if (models.size === 0) yield* refuse('OpenCode has no model to use. Run "opencode-delegate setup".')
  if (turn.model === undefined) return
  const { name, variant } = splitModel(turn.model)
  yield* requireKnown("model", name, Array.from(models.keys()))
  yield* requireKnown("variant", variant, models.get(name) ?? [])
})

/** Opens an event stream for the scope. Gives the way to wait for each event, once the server is sending them. */
export const subscribe = Effect.fnUntraced(function* <Event>(
  open: (signal: AbortSignal) => Promise<AsyncIterable<Event>>,
): Effect.fn.Return<Fallible<Event>, Error, Scope.Scope> {
  const signal = yield* Effect.abortSignal
  const events = (yield* attempt("follow OpenCode", () => open(signal)))[Symbol.asyncIterator]()
  const next = Effect.flatMap(
    attempt("follow OpenCode", () => events.next()),
    (step) => (step.done === true ? refuse("The OpenCode server broke off.") : Effect.succeed(step.value)),
  )
  yield* next
  return next
})

/** Calls `stop` when the scope closes, so that nothing of a job goes on in the shared server. */
export const stopWithScope = (stop: () => Promise<unknown>): Effect.Effect<void, never, Scope.Scope> =>
  Effect.addFinalizer(() => Effect.ignore(Effect.timeout(attempt("stop the session", stop), stopMs)))
