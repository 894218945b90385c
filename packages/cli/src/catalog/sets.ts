import { join, resolve } from "node:path"
import { skippedFlows } from "@drive/capture/compare"
import { mergeSets } from "@drive/capture/publish"
import {
  describeCounts,
  describeGaps,
  describeKinds,
  describeSet,
  picturePath,
  textChanges,
  writeReport,
} from "@drive/capture/report"
import { chooseSets, diffSets, doubtAbout, hasChanges, type SetDiff } from "@drive/capture/set-diff"
import type { CaptureSet } from "@drive/capture/sets"
import { removeInside } from "@drive/process"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { CommandError, commandError, usageError } from "../errors.ts"
import { exitCode } from "../exit-codes.ts"

/** The flags of `diff`. */
interface DiffFlags {
  readonly out: string
  readonly report?: string
  readonly json?: boolean
}

const failuresOf = ({ flows }: CaptureSet): ReadonlyArray<object> =>
  flows.flatMap(({ id, error }) => (error ? [{ flow: id, state: error.state, message: error.message }] : []))

function asJson(diff: SetDiff, report: string, summary: string): string {
  const [before, after] = [diff.before, diff.after].map((set) => {
    const { id, label, version, revision, theme, folder } = set
    return { id, label, version, revision, theme, folder, failures: failuresOf(set) }
  })
  const changed = diff.changed.map((state) => {
    const { address, title, kinds, cells } = state
    const sides = (["before", "after", "difference"] as const).map(
      (side) => [side, join(report, picturePath(address, side))] as const,
    )
    return { address, title, kinds, cells, textDiff: textChanges(state), pictures: Object.fromEntries(sides) }
  })
  const [added, removed, unchanged] = [diff.added, diff.removed, diff.unchanged].map((states) =>
    states.map(({ address }) => address),
  )
  const format = "opencode-drive-diff-v1"
  return JSON.stringify({ format, before, after, changed, added, removed, unchanged, skipped: diff.skipped, summary })
}

const asText = (diff: SetDiff, summary: string): string =>
  [
    `${describeSet(diff.before)} → ${describeSet(diff.after)}`,
    ...diff.changed.map((state) => `changed  ${state.address}  (${describeKinds(state)})`),
    ...diff.added.map(({ address }) => `added    ${address}`),
    ...diff.removed.map(({ address }) => `removed  ${address}`),
    ...describeGaps(diff),
    describeCounts(diff),
    `Summary: ${summary}`,
  ].join("\n")

const compare = Effect.fnUntraced(function* (
  names: ReadonlyArray<string>,
  flags: DiffFlags,
): Effect.fn.Return<SetDiff, Error> {
  const diff = yield* diffSets(...(yield* chooseSets(flags.out, names)))
  const report = resolve(flags.report ?? join(flags.out, "diffs", `${diff.before.id}..${diff.after.id}`))
  // A folder that the user named may hold files of theirs.
  if (flags.report === undefined) yield* removeInside(flags.out, report)
  const summary = yield* writeReport(diff, report)
  yield* Console.log(flags.json ? asJson(diff, report, summary) : asText(diff, summary))
  const doubt = hasChanges(diff) ? undefined : doubtAbout(diff)
  return doubt === undefined ? diff : yield* usageError(doubt)
})

/** Compares two sets. As with diff(1), the exit status is 1 for a change and 2 for trouble. */
export const diffCommand = (names: ReadonlyArray<string>, flags: DiffFlags): Effect.Effect<void, CommandError> =>
  compare(names, flags).pipe(
    Effect.mapError((cause) => new CommandError({ message: cause.message, code: exitCode.usage, cause })),
    Effect.flatMap((diff) => (hasChanges(diff) ? commandError("") : Effect.void)),
  )

/** Joins shards, and fails if a set still lacks flows. */
export const mergeCommand = Effect.fnUntraced(function* (
  folders: ReadonlyArray<string>,
  out: string,
): Effect.fn.Return<void, Error> {
  const sets = yield* mergeSets(folders, out)
  for (const { folder } of sets) yield* Console.log(folder)
  const gaps = sets
    .filter((set) => skippedFlows(set).length > 0)
    .map((set) => `${set.id} still lacks: ${skippedFlows(set).join(", ")}`)
  if (gaps.length > 0) yield* commandError(`${gaps.join("\n")}\nMerge the other shards too.`)
})
