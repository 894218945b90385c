import type { Manifest, StateEntry } from "./manifest.ts"

/** One address in two sets. */
export type StatePair = { readonly address: string; readonly title: string } & (
  | { readonly status: "changed" | "unchanged"; readonly before: StateEntry; readonly after: StateEntry }
  | { readonly status: "added"; readonly before?: undefined; readonly after: StateEntry }
  | { readonly status: "removed"; readonly before: StateEntry; readonly after?: undefined }
)

type Flows = Pick<Manifest, "catalog" | "flows">

/** The flows that a capture of only some left out of either set. Nothing is known of them, so they are not compared. */
export const skippedFlows = (...sets: ReadonlyArray<Flows>): ReadonlyArray<string> => [
  ...new Set(sets.flatMap(({ catalog, flows }) => catalog.filter((id) => !flows.some((flow) => flow.id === id)))),
]

/** Pairs the states of two sets by address, from their manifests alone. Runs in a browser too. */
export function pairStates(before: Flows, after: Flows): Array<StatePair> {
  const skipped = skippedFlows(before, after)
  const statesIn = ({ flows }: Flows): Map<string, StateEntry> =>
    new Map(
      flows.flatMap(({ id, states }) => (skipped.includes(id) ? [] : states.map((state) => [state.address, state]))),
    )
  const [old, now] = [statesIn(before), statesIn(after)]
  const kept = Array.from(now.values(), (state): StatePair => {
    const { address, title } = state
    const was = old.get(address)
    if (was === undefined) return { address, title, status: "added", after: state }
    return { address, title, status: was.hash === state.hash ? "unchanged" : "changed", before: was, after: state }
  })
  const removed = [...old.values()].filter(({ address }) => !now.has(address))
  return [
    ...kept,
    ...removed.map((was): StatePair => ({ address: was.address, title: was.title, status: "removed", before: was })),
  ]
}
