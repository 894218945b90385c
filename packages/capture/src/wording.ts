// The words for a comparison, which the command line, the report and the site share.
import {
  type Cause,
  diffText,
  type Explanation,
  formatTextDiff,
  type Frame,
  frameText,
  groupBy,
  minContrast,
  quote,
  type Viewport,
} from "@drive/frame"
import {
  type Comparison,
  failedCommands,
  type SideFlow,
  type Sides,
  sides,
  type StatePair,
  type Status,
  statuses,
} from "./compare.ts"
import type { Group, Unreadable } from "./groups.ts"
import type { Manifest } from "./manifest.ts"

type Named = Pick<Manifest, "label" | "theme">

/** A count with its noun. */
export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`

const maxNamed = 3

/** The first few of some names, and how many more there are. */
export const describeSome = (names: ReadonlyArray<string>): string =>
  names.length > maxNamed + 1
    ? `${names.slice(0, maxNamed).join(", ")} and ${names.length - maxNamed} more`
    : names.join(", ")

/** A set as people call it. */
export const describeSet = ({ label, theme }: Named): string => `${label} in ${theme}`

/** A status as people call it. */
export const describeStatus = (status: Status): string => (status === "unreached" ? "not reached" : status)

/** The size of a screen in cells. */
export const describeSize = ({ cols, rows }: Viewport): string => `${cols}x${rows}`

const kindWords: Readonly<Record<Cause["kind"], string>> = {
  size: "size",
  text: "text",
  added: "text",
  removed: "text",
  moved: "moved",
  layout: "moved",
  color: "colour",
  style: "colour",
  cursor: "cursor",
}

/** The ways in which a state changed, a word each. */
export const kindsOf = ({ causes }: Explanation): ReadonlyArray<string> => [
  ...new Set(
    Object.entries(kindWords).flatMap(([kind, word]) => (causes.some((it) => it.kind === kind) ? [word] : [])),
  ),
]

/** How a state changed, such as "text, colour". */
export const describeKinds = (state: Explanation & Sides<Viewport>): string =>
  kindsOf(state)
    .map((word) => (word === "size" ? `size ${describeSize(state.before)} → ${describeSize(state.after)}` : word))
    .join(", ")

/** A group as a sentence, such as "#808080 became #303030, in 94 states". */
export const describeGroup = ({ summary, members }: Group): string => `${summary}, in ${plural(members.size, "state")}`

/** A contrast, such as "1.1:1". One that falls short is never rounded up to the limit. */
export const describeRatio = (ratio: number): string =>
  `${(ratio < minContrast ? Math.min(ratio, minContrast - 0.1) : ratio).toFixed(1)}:1`

/** Text that became unreadable, as a sentence. */
export const describeUnreadable = ({ sample, ratio, was, color, background, addresses }: Unreadable): string =>
  `${quote(sample)} has a contrast of ${describeRatio(ratio)}, down from ${describeRatio(was)} ` +
  `(${color} on ${background}), in ${plural(addresses.length, "state")}`

/** The rows whose text changed, as a patch. Empty if only colours did. */
export const textChanges = ({ before, after }: Sides<Frame>): string =>
  formatTextDiff(diffText(frameText(before), frameText(after)))

/** The counts of a comparison, as a sentence. */
export function describeCounts({ pairs }: Comparison): string {
  const count = (status: Status): number => pairs.filter((pair) => pair.status === status).length
  const rare = statuses.filter((status) => status === "unstable" || status === "unreached")
  const named = [...statuses.filter((status) => !rare.some((each) => each === status)), ...rare.filter(count)]
  return `${named.map((status) => `${count(status)} ${describeStatus(status)}`).join(", ")}.`
}

/** Why a state was not compared, or undefined if it was. */
export function describeDoubt(pair: StatePair): string | undefined {
  const where = (test: (state: StatePair["before"]) => unknown): string =>
    sides
      .filter((side) => test(pair[side]))
      .map((side) => `"${side}"`)
      .join(" and ")
  if (pair.status === "unstable") return `two plays differ in ${where((state) => state?.unstable)}`
  return pair.status === "unreached" ? `its flow stopped short in ${where((state) => !state)}` : undefined
}

/** What the flow expected in a state and did not find, a sentence for each side. */
export const describeUnexpected = (pair: StatePair): ReadonlyArray<string> =>
  sides.flatMap((side) => (pair[side]?.unexpected ? [`Expected but not found ${side}: ${pair[side].unexpected}`] : []))

const inputNames = { opencode: "OpenCode", theme: "the theme", flow: "the flow" }

/** Why a flow is stale. */
export const describeStaleness = ({ stale = [] }: SideFlow["flow"]): string =>
  `${stale.map((input) => inputNames[input]).join(" and ")} changed since it was captured`

/** Why a flow could not try its commands, and which of them failed, a sentence each. */
export const describeUntried = (flow: SideFlow["flow"], set: Named): ReadonlyArray<string> => [
  ...(flow.untried === undefined
    ? []
    : [`${flow.id} tried no commands on ${describeSet(set)}, since no harmless instance would start: ${flow.untried}`]),
  ...failedCommands(flow).map(({ id, leftOut }) => `${flow.id}/${id} failed on ${describeSet(set)}. ${leftOut}`),
]

/** Something that a comparison left out. */
export interface Gap {
  readonly kind: "failed" | "stale" | "skipped"
  readonly text: string
  readonly failure?: SideFlow
}

/** What a comparison left out, a sentence each. */
export function describeGaps(comparison: Comparison & Sides<Named>): ReadonlyArray<Gap> {
  const { failures, untried, stale, skipped } = comparison
  const reasons = groupBy(
    stale,
    ({ side, flow }) => `Stale in ${describeSet(comparison[side])}, so not compared (${describeStaleness(flow)})`,
  )
  const leftOut: Gap = { kind: "skipped", text: `Not compared, since a set left them out: ${skipped.join(", ")}` }
  return [
    ...failures.map((failure): Gap => {
      const { side, flow } = failure
      const text = `${flow.id} failed on ${describeSet(comparison[side])}: ${flow.error?.message.split("\n")[0]}`
      return { kind: "failed", text, failure }
    }),
    ...untried.flatMap(({ side, flow }) =>
      describeUntried(flow, comparison[side]).map((text): Gap => ({ kind: "skipped", text })),
    ),
    ...Array.from(reasons, ([reason, flows]): Gap => ({
      kind: "stale",
      text: `${reason}: ${flows.map(({ flow }) => flow.id).join(", ")}`,
    })),
    ...(skipped.length > 0 ? [leftOut] : []),
  ]
}
