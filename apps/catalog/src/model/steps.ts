import { failureAddress, type FlowEntry, type Manifest, type Picture, type StateEntry } from "@drive/capture/browser"
import { groupBy } from "@drive/frame"

/** A stop in a flow: a state, or the place where the flow failed. */
export interface FlowStep extends Pick<
  StateEntry,
  "address" | "title" | "tags" | "normalized" | "unexpected" | "unstable"
> {
  readonly hash?: string
  readonly flow: FlowEntry
  /** Absent only when a flow failed before there was a screen. */
  readonly picture?: Picture | undefined
  readonly error?: FlowEntry["error"]
}

/** The steps of a flow in order, its failure last. */
export function flowSteps(flow: FlowEntry): Array<FlowStep> {
  const steps = flow.states.map((state): FlowStep => ({ ...state, flow, picture: state }))
  const { error } = flow
  if (error === undefined) return steps
  const title = error.state === undefined ? "Flow failed" : `Failed before ${error.state}`
  const tags = [...flow.tags, "capture failed"]
  return [...steps, { address: failureAddress(flow), title, tags, normalized: [], flow, picture: error.screen, error }]
}

/** All steps of a set, flow by flow. */
export const setSteps = ({ flows }: Pick<Manifest, "flows">): Array<FlowStep> => flows.flatMap(flowSteps)

/** The steps that have all of some tags. */
export const withTags = (steps: ReadonlyArray<FlowStep>, wanted: ReadonlyArray<string> = []): Array<FlowStep> =>
  steps.filter(({ tags }) => wanted.every((tag) => tags.includes(tag)))

/** Each tag with the number of steps that have it, the commonest first. */
export function countTags(steps: ReadonlyArray<FlowStep>): Array<[tag: string, count: number]> {
  const counts = new Map<string, number>()
  for (const tag of steps.flatMap(({ tags }) => tags)) counts.set(tag, (counts.get(tag) ?? 0) + 1)
  return [...counts].toSorted(([, a], [, b]) => b - a)
}

/** Steps under their first tag, in the order of the catalog. */
export const groupByTag = (steps: ReadonlyArray<FlowStep>): Array<[tag: string, steps: Array<FlowStep>]> => [
  ...groupBy(steps, ({ tags }) => tags[0] ?? "untagged"),
]
