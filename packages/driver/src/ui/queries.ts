import type { UiElement, UiNode } from "@drive/opencode"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import { InputError, UiElementAmbiguousError, type UiError, UiNodeAmbiguousError } from "../errors.ts"
import { describe } from "../screen/session.ts"
import type { WaitOptions } from "../screen/types.ts"
import { captureFixed } from "./fixed-text.ts"
import type { Implementation, TuiSession } from "./session.ts"
import { settle } from "./settle.ts"
import type { UiReads, UiWaits } from "./types.ts"

export const reads: Implementation<UiReads> = {
  text: (session) => session.text,
  capture: (session) => session.frame,
  captureFixed,
  matches: (session, what) => session.shows(what),
  state: (session) => session.ask("ui.state", "state", null),
  snapshot: (session) => session.ask("ui.snapshot", "snapshot", null),
  commands: (session) => session.ask("ui.commands", "commands", null),
}

/** Something that `getElement` or `getNode` looks among. */
interface Search<A> {
  readonly noun: string
  readonly Ambiguous: new (fields: { message: string; matches: ReadonlyArray<A> }) => UiError
  list(session: TuiSession): Effect.Effect<ReadonlyArray<A>, UiError>
}

const elements: Search<UiElement> = {
  noun: "element",
  Ambiguous: UiElementAmbiguousError,
  list: (session) => Effect.map(reads.state(session), (state) => state.elements),
}

const nodes: Search<UiNode> = {
  noun: "node",
  Ambiguous: UiNodeAmbiguousError,
  list: (session) => Effect.map(reads.snapshot(session), (snapshot) => snapshot.nodes),
}

const fits = <A extends object>(item: A, query: Partial<A>): boolean =>
  Object.entries(query).every(([key, value]) => value === undefined || item[key as keyof A] === value)

/** Waits until some items fit a query, and fails if that is more than one. */
function getOne<A extends object>(
  session: TuiSession,
  search: Search<A>,
  query: Partial<A>,
  { timeout }: WaitOptions = {},
): Effect.Effect<A, UiError> {
  const probe = Effect.flatMap(search.list(session), (items) => {
    const matches = items.filter((item) => fits(item, query))
    if (matches.length <= 1) return Effect.succeed(matches[0])
    const listed = matches.slice(0, 10).map((match) => `\n  ${describe(match)}`)
    const message = `${matches.length} ${search.noun}s fit ${describe(query)}. Add members to the query that tell them apart:${listed.join("")}`
    return Effect.fail(new search.Ambiguous({ message, matches }))
  })
  return session.withDeadline(session.poll(probe), () => `the ${search.noun} ${describe(query)}`, timeout)
}

/** What a predicate's result comes to. A promise would always count as true. The caller's type adds an Effect's errors. */
function truthOf(result: unknown): Effect.Effect<boolean, InputError> {
  if (Effect.isEffect(result)) return Effect.flatMap(result as Effect.Effect<unknown>, truthOf)
  return Predicate.isPromiseLike(result)
    ? new InputError({ message: "The predicate gave a Promise. Give a boolean, or an Effect of one." })
    : Effect.succeed(Boolean(result))
}

/** A predicate may look at more than the screen, so a still screen does not mean that its answer stands. */
const predicateIntervalMs = 50

export const waits: Implementation<UiWaits> = {
  screenshot: (session, name = "screenshot", options) => session.screenshot(name, options),
  waitFor: (session, what, options = {}) => {
    if (typeof what !== "function") return session.waitForText(what, options)
    const wanted = !options.absent
    const truth = Effect.flatMap(reads.state(session), (state) => truthOf(what(state)))
    const met = session.poll(
      Effect.map(truth, (holds) => holds === wanted || undefined),
      options.interval ?? predicateIntervalMs,
    )
    return Effect.asVoid(session.withDeadline(met, () => `the predicate to be ${wanted}`, options.timeout))
  },
  getElement: (session, query, options) => {
    const members = typeof query === "number" ? { num: query } : typeof query === "string" ? { id: query } : query
    return getOne(session, elements, members, options)
  },
  getNode: (session, query, options) =>
    getOne(session, nodes, typeof query === "string" ? { id: query } : query, options),
  settle,
}
