// What two manifests say of each other. The site runs this too, so it imports nothing of Node or Effect.
import { cursorLooksAgree } from "@drive/frame"
import type { FlowEntry, Manifest, StateEntry, TriedCommand } from "./manifest.ts"

/** Both sides of a comparison, in reading order. */
export const sides = ["before", "after"] as const

/** One of the two sets in a comparison. */
export type Side = (typeof sides)[number]

/** A value for each side. */
export type Sides<A> = Readonly<Record<Side, A>>

/** What became of a state, in the order in which a reviewer meets them. */
export const statuses = ["changed", "added", "removed", "unstable", "unreached", "unchanged"] as const

/** What became of a state. */
export type Status = (typeof statuses)[number]

/** One address in two sets. */
export type StatePair = { readonly address: string; readonly title: string } & (
  | ({ readonly status: "changed" | "unchanged" | "unstable" } & Sides<StateEntry>)
  | { readonly status: "added"; readonly before?: undefined; readonly after: StateEntry }
  | { readonly status: "removed"; readonly before: StateEntry; readonly after?: undefined }
  | ({ readonly status: "unreached" } & Partial<Sides<StateEntry | undefined>>)
)

/** A flow of one side. */
export interface SideFlow {
  readonly side: Side
  readonly flow: FlowEntry
}

/** All that can be said of two sets without reading a frame. */
export interface Comparison {
  readonly pairs: ReadonlyArray<StatePair>
  /** The flows that one of the sets left out, which were not compared. */
  readonly skipped: ReadonlyArray<string>
  /** The flows that a set kept from an earlier capture with other inputs, which were not compared. */
  readonly stale: ReadonlyArray<SideFlow>
  readonly failures: ReadonlyArray<SideFlow>
  /** The flows that could not try their commands, or had some fail. */
  readonly untried: ReadonlyArray<SideFlow>
}

type Flows = Pick<Manifest, "catalog" | "flows">

/** The flows that a capture of only some left out of either set. Nothing is known of them, so they are not compared. */
export const skippedFlows = (...sets: ReadonlyArray<Flows>): ReadonlyArray<string> => [
  ...new Set(sets.flatMap(({ catalog, flows }) => catalog.filter((id) => !flows.some((flow) => flow.id === id)))),
]

/** The address of a flow's failure. No state's id starts with an underscore. */
export const failureAddress = ({ id }: Pick<FlowEntry, "id">): string => `${id}/_failure`

/** Whether a flow was made from inputs that have changed since. */
export const isStale = ({ stale = [] }: FlowEntry): boolean => stale.length > 0

/** Whether two states are there, and look the same. */
export const lookAlike = (a: StateEntry | undefined, b: StateEntry | undefined): boolean =>
  a !== undefined && a.hash === b?.hash && cursorLooksAgree(a.cursor, b.cursor)

/** The commands of a flow that crashed the TUI, or never let it rest. */
export const failedCommands = (flow: FlowEntry | undefined): ReadonlyArray<TriedCommand> =>
  flow?.commands?.filter(({ failed }) => failed) ?? []

const failedBefore = (flow: FlowEntry | undefined, id: string): boolean =>
  failedCommands(flow).some((tried) => `${id}--`.startsWith(`${tried.id}--`))

/** Whether a flow that lacks a state may have it all the same. Sets of the first release say only that a flow failed. */
const missed = (flow: FlowEntry | undefined, id: string): boolean =>
  flow?.untried !== undefined || failedBefore(flow, id) || (flow?.unreached?.includes(id) ?? flow?.error !== undefined)

function pairFlow(flowId: string, old: FlowEntry | undefined, now: FlowEntry | undefined): Array<StatePair> {
  const byId = (flow: FlowEntry | undefined): Map<string, StateEntry> =>
    new Map(flow?.states.map((state) => [state.id, state]))
  const [befores, afters] = [byId(old), byId(now)]
  const unreached = [now, old].flatMap((flow) => flow?.unreached ?? flow?.error?.state ?? [])
  const broken = failedCommands(now).flatMap(({ id }) => (failedBefore(old, id) ? [] : [id]))
  return [...new Set([...afters.keys(), ...befores.keys(), ...unreached, ...broken])].map((id): StatePair => {
    const [before, after] = [befores.get(id), afters.get(id)]
    const { address, title } = after ?? before ?? { address: `${flowId}/${id}`, title: id }
    if (before && after) {
      const compared = lookAlike(before, after) ? "unchanged" : "changed"
      return { address, title, status: (before.unstable ?? after.unstable) ? "unstable" : compared, before, after }
    }
    if (after && !missed(old, id)) return { address, title, status: "added", after }
    if (before && !missed(now, id)) return { address, title, status: "removed", before }
    return { address, title, status: "unreached", before, after }
  })
}

/** Pairs the states of two sets by address, and says which flows could not be compared. */
export function compareSets(before: Flows, after: Flows): Comparison {
  const all = sides.flatMap((side) => ({ before, after })[side].flows.map((flow) => ({ side, flow })))
  const skipped = skippedFlows(before, after)
  const stale = all.filter(({ flow }) => isStale(flow))
  const pairs = [...new Set([...after.flows, ...before.flows].map(({ id }) => id))]
    .filter((id) => !skipped.includes(id) && !stale.some(({ flow }) => flow.id === id))
    .flatMap((id) => {
      const [old, now] = [before, after].map(({ flows }) => flows.find((flow) => flow.id === id))
      return pairFlow(id, old, now)
    })
  const current = all.filter(({ flow }) => !isStale(flow))
  const failures = current.filter(({ flow }) => flow.error !== undefined)
  const untried = current.filter(({ flow }) => flow.untried !== undefined || failedCommands(flow).length > 0)
  return { pairs, skipped, stale, failures, untried }
}

/** Whether a state was changed, added or removed. */
export const isChange = ({ status }: StatePair): boolean =>
  status === "changed" || status === "added" || status === "removed"

/** Whether any state was changed, added or removed. */
export const hasChanges = ({ pairs }: Comparison): boolean => pairs.some(isChange)

/** Why a comparison with no changes does not show that the sets are alike, or undefined if it does. */
export function doubtAbout({ pairs, stale, failures }: Comparison): string | undefined {
  const has = (status: Status): boolean => pairs.some((pair) => pair.status === status)
  if (failures.length > 0 || has("unreached"))
    return "A flow failed, and what it did not reach was not compared. Capture it again with --flow."
  if (stale.length > 0) return "A flow is stale, so it was not compared. Capture it again."
  if (has("unstable"))
    return "A state differs from itself, so it was not compared. Hold it still in its flow, or mask what varies."
  if (pairs.some(({ before, after }) => before?.unexpected && after?.unexpected))
    return "A state lacks on both sides what its flow expects, so another screen may have been compared. Mend the flow."
  return pairs.length === 0 ? "The sets have no flow in common, so nothing was compared." : undefined
}
