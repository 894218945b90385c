import { join } from "node:path"
import {
  describeGroup,
  describeUnreadable,
  type PictureName,
  picturePath,
  progressOf,
  type ReportPart,
  type ReviewEntries,
  type SetDiff,
  type Side,
  sides,
  type StatePair,
  textChanges,
} from "@drive/capture"

/** Rounded down, as WCAG asks. */
const hundredths = (ratio: number): number => Math.floor(ratio * 100) / 100

function setJson(diff: SetDiff, side: Side): object {
  const { id, label, version, revision, theme, folder } = diff[side]
  const failures = diff.failures
    .filter((each) => each.side === side)
    .map(({ flow }) => ({ flow: flow.id, state: flow.error?.state, message: flow.error?.message }))
  return { id, label, version, revision, theme, folder, failures }
}

/** One diff of the report in `folder`, as `--json` prints it. docs/reference/review.md has the members. */
export function resultJson(part: ReportPart, folder: string, review: ReviewEntries): object {
  const { diff } = part
  const pictures = (address: string, names: ReadonlyArray<PictureName>): object =>
    Object.fromEntries(names.map((name) => [name, join(folder, picturePath(part, address, name))]))
  const having = (status: StatePair["status"]): ReadonlyArray<StatePair> =>
    diff.pairs.filter((pair) => pair.status === status)
  const addresses = (status: StatePair["status"]): ReadonlyArray<string> => having(status).map(({ address }) => address)
  return {
    format: "opencode-drive-diff-v1",
    before: setJson(diff, "before"),
    after: setJson(diff, "after"),
    changed: diff.changed.map(({ address, title, kinds, cells, marks, frames }) => ({
      address,
      title,
      kinds,
      cells,
      marks: Object.fromEntries(sides.map((side) => [side, marks[side].map(({ causes: _, ...mark }) => mark)])),
      textDiff: textChanges(frames),
      pictures: pictures(address, [...sides, "difference"]),
    })),
    groups: diff.groups.map((group) => ({
      summary: describeGroup(group),
      kind: group.kind,
      colors: group.colors && { ...group.colors, shades: group.shades },
      addresses: [...group.members.keys()],
    })),
    unreadable: diff.unreadable.map((text) => ({
      summary: describeUnreadable(text),
      ...text,
      ratio: hundredths(text.ratio),
      was: hundredths(text.was),
    })),
    added: addresses("added"),
    removed: addresses("removed"),
    unchanged: addresses("unchanged"),
    unreached: addresses("unreached"),
    unstable: having("unstable").map((pair) => {
      const again = sides.filter((side) => pair[side]?.unstable).map((side) => `${side}-again` as const)
      return { address: pair.address, title: pair.title, pictures: pictures(pair.address, [...sides, ...again]) }
    }),
    unexpected: diff.pairs.flatMap((pair) =>
      sides.flatMap((side) => {
        const expected = pair[side]?.unexpected
        return expected === undefined ? [] : [{ address: pair.address, side, expected }]
      }),
    ),
    skipped: diff.skipped,
    stale: diff.stale.map(({ side, flow }) => ({ flow: flow.id, side, inputs: flow.stale })),
    verdicts: progressOf(review, diff.pairs),
  }
}
