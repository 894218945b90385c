// A flow that tries every command is played in parts. They run side by side, and a review repeats only those that differ.
import { groupBy } from "@drive/frame"
import type { GenerationNumber } from "@drive/opencode"
import { digest } from "../digest.ts"
import { type Flow, type FlowPart, flowUntil, statesOf } from "../flow.ts"
import type { FlowEntry, StateEntry, TriedCommand } from "../manifest.ts"
import { routeOf } from "./address.ts"

/** Into how many parts the commands of one state are divided. */
const shares = 2

/** A command keeps its share whichever others come and go. */
export const shareOf = (command: string): number => (Number.parseInt(digest(command).slice(0, 6), 16) % shares) + 1

/** A flow that comes to one of its states, and tries some commands from there. */
export const partOf = (flow: Flow, part: FlowPart): Flow => ({ ...flowUntil(flow, part.from), harmless: true, part })

/** The parts of a flow: its own states and then, if it tries commands, some for each of those. */
export const partsOf = (flow: Flow, generation: GenerationNumber): ReadonlyArray<Flow> => [
  flow,
  ...(flow.commands ? statesOf(flow, generation) : []).flatMap(({ id: from }) =>
    Array.from({ length: shares }, (_, at): Flow => partOf(flow, { from, share: at + 1 })),
  ),
]

/** A flow or a part of one, as people are told of it. */
export const partName = ({ id, part }: Flow): string =>
  part === undefined ? id : `${id}/${part.from}--${"share" in part ? `*(${part.share}/${shares})` : part.command}`

/** Whether a part is the one that would come to a state. */
export function partHas({ part, states }: Flow, id: string): boolean {
  const route = routeOf(id, Object.keys(states))
  return part !== undefined && "share" in part && route?.from === part.from && shareOf(route.command) === part.share
}

/** Each screen counts once, under the first address that gave it. The others are noted as the same. */
function distinct(states: ReadonlyArray<StateEntry>, own: ReadonlyArray<StateEntry>): Map<string, StateEntry> {
  const look = ({ hash, cursor }: StateEntry): string => `${hash} ${cursor}`
  const first = new Map(own.map((state) => [look(state), state]))
  // A screen goes to the shortest route, so that a step does not take it from the command that opens it directly.
  const steps = ({ id }: StateEntry): number => id.split("--").length
  for (const state of states.toSorted((a, b) => steps(a) - steps(b)))
    if (!first.has(look(state))) first.set(look(state), state)
  return new Map(states.map((state) => [state.id, state.unstable ? state : (first.get(look(state)) ?? state)]))
}

/** The entries of a flow's parts as one. States that commands drew follow the flow's own, by start and name. */
function joinFlow(head: FlowEntry, all: ReadonlyArray<FlowEntry>): FlowEntry {
  const whole = all.find(({ commands }) => commands === undefined) ?? { ...head, states: [] }
  const parts = all.filter(({ commands }) => commands !== undefined)
  if (parts.length === 0) return head
  const starts = whole.states.map(({ id }) => id)
  const place = (id: string): number => starts.indexOf(id.split("--")[0] ?? "")
  // With a blank for the dashes between names, a command's steps follow it directly.
  const key = (id: string): string => id.replaceAll("--", " ")
  const inOrder = (a: { readonly id: string }, b: { readonly id: string }): number =>
    place(a.id) - place(b.id) || (key(a.id) < key(b.id) ? -1 : 1)
  const found = parts.flatMap(({ states }) => states).toSorted(inOrder)
  const kept = distinct(found, whole.states)
  const note = (tried: TriedCommand): TriedCommand => {
    const same = kept.get(tried.id)?.id ?? tried.id
    return same === tried.id ? tried : { ...tried, leftOut: "It draws the same as another.", same }
  }
  const failed = parts.find(({ error }) => error !== undefined)
  const unreached = [whole, ...parts].flatMap((entry) => entry.unreached ?? [])
  return {
    ...whole,
    states: [...whole.states, ...found.filter((state) => kept.get(state.id) === state)],
    commands: parts.flatMap(({ commands = [] }) => commands.map(note)).toSorted(inOrder),
    untried: parts.find(({ untried }) => untried !== undefined)?.untried,
    error: whole.error ?? failed?.error,
    // Nobody knows which states a part that failed would have found.
    unreached: failed !== undefined || unreached.length === 0 ? undefined : unreached,
  }
}

/** One entry for each flow, from those of its parts. Files that it no longer names are the caller's to leave out. */
export const joinParts = (entries: ReadonlyArray<FlowEntry>): Array<FlowEntry> =>
  [...groupBy(entries, ({ id }) => id).values()].flatMap((all) => all.slice(0, 1).map((head) => joinFlow(head, all)))
