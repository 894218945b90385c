import { failedCommands, lookAlike } from "../compare.ts"
import { pictureFiles } from "../entry.ts"
import type { FlowEntry, StateEntry } from "../manifest.ts"
import type { Picture } from "../site-format.ts"

/** A picture of the second play that the joined entry needs, and the place that the entry gives it. */
export interface WantedPicture {
  readonly from: Picture
  readonly to: Picture
}

/**
 * Joins two plays of a flow on one build. `main` is the one that came further. A state that the other drew differently,
 * or failed on its way to, is unstable. One that only one of them saw otherwise stays unconfirmed.
 */
export function joinPlays(
  main: FlowEntry,
  other: FlowEntry,
): { readonly entry: FlowEntry; readonly wanted: ReadonlyArray<WantedPicture> } {
  const wanted: Array<WantedPicture> = []
  const states = main.states.flatMap((state): Array<StateEntry> => {
    const again = other.states.find(({ id }) => id === state.id)
    if (lookAlike(again, state)) return [state]
    const from = again ?? other.error?.screen
    if (from === undefined) return []
    const to = { ...pictureFiles(`${state.address}.again`), cols: from.cols, rows: from.rows }
    wanted.push({ from, to })
    return [{ ...state, unstable: to }]
  })
  const seen = new Set([...main.states, ...other.states].map(({ id }) => id))
  const unconfirmed = [...seen].filter((id) => !states.some((state) => state.id === id))
  if (unconfirmed.length === 0) return { entry: { ...main, states }, wanted }
  const unreached = [...unconfirmed, ...(main.unreached ?? [])]
  return { entry: { ...main, states, unreached, error: other.error }, wanted }
}

/** Whether a result is fit to stand in for a play later. A failure may have been the machine's. */
export const isReusable = (flow: FlowEntry): boolean =>
  (flow.error ?? flow.unreached ?? flow.untried ?? failedCommands(flow)[0]) === undefined &&
  flow.states.every(({ unstable }) => unstable === undefined)

/** Whether a play by itself calls for another: it failed, or it stopped waiting for something. */
export const isDoubtful = ({ error, untried, states }: FlowEntry): boolean =>
  (error ?? untried) !== undefined || states.some(({ unexpected }) => unexpected !== undefined)
