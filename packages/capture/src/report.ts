import { copyFileSync, mkdirSync } from "node:fs"
import { dirname, join } from "node:path"
import { type ChangeKind, differenceFrame, diffText, formatTextDiff, frameText } from "@drive/frame"
import { type FileSystemError, tryFile, writeAtomic } from "@drive/process"
import { type RenderError, renderPng } from "@drive/render"
import * as Effect from "effect/Effect"
import type { StateEntry } from "./manifest.ts"
import { plain } from "./markdown.ts"
import type { ChangedState, SetDiff } from "./set-diff.ts"
import type { CaptureSet } from "./sets.ts"

type Side = "before" | "after" | "difference"

const words: Readonly<Record<ChangeKind, string>> = { size: "size", text: "text", color: "colour", cursor: "cursor" }

/** The path of one of a state's pictures, from the report's folder. */
export const picturePath = (address: string, side: Side): string => `${address}.${side}.png`

/** How a state changed, such as "text, colour". */
export const describeKinds = ({ kinds }: ChangedState): string => kinds.map((kind) => words[kind]).join(", ")

/** The lines that changed in a state, as a patch. Empty if only its colours did. */
export const textChanges = ({ frames }: ChangedState): string =>
  formatTextDiff(diffText(frameText(frames.before), frameText(frames.after)))

/** A set as people call it. */
export const describeSet = ({ label, theme }: CaptureSet): string => `${label} in ${theme}`

/** The counts of a diff, as a sentence. */
export const describeCounts = ({ changed, added, removed, unchanged }: SetDiff): string =>
  `${changed.length} changed, ${added.length} added, ${removed.length} removed, ${unchanged.length} unchanged.`

/** What a diff could not compare, a sentence each. */
export const describeGaps = ({ before, after, skipped }: SetDiff): ReadonlyArray<string> => [
  ...[before, after].flatMap((set) =>
    set.flows.flatMap(({ id, error }) =>
      error ? [`${id} failed on ${describeSet(set)}: ${error.message.split("\n")[0]}`] : [],
    ),
  ),
  ...(skipped.length > 0 ? [`Not compared, since a set left them out: ${skipped.join(", ")}`] : []),
]

function fenced(patch: string): string {
  const fence = "`".repeat(Math.max(3, ...(patch.match(/`+/g) ?? []).map(({ length }) => length + 1)))
  return `${fence}diff\n${patch}\n${fence}`
}

const heading = ({ address, title }: Pick<StateEntry, "address" | "title">, what: string): string =>
  `### ${plain(address)}: ${what}\n\n${plain(title)}`

const image = (address: string, side: Side): string => `![${side}](${picturePath(address, side)})`

function changeSection(state: ChangedState): ReadonlyArray<string> {
  const images = (["before", "after", "difference"] as const).map((side) => image(state.address, side))
  const patch = textChanges(state)
  const table = `| Before | After | Difference |\n| --- | --- | --- |\n| ${images.join(" | ")} |`
  return [heading(state, describeKinds(state)), table, ...(patch === "" ? [] : [fenced(patch)])]
}

/** A diff as Markdown for a pull request. Its pictures are those that `writeReport` puts beside it. */
export const summarize = (diff: SetDiff): string =>
  `${[
    `## ${plain(describeSet(diff.before))} → ${plain(describeSet(diff.after))}`,
    describeCounts(diff),
    ...describeGaps(diff).map((gap) => `> ${plain(gap)}`),
    ...diff.changed.flatMap(changeSection),
    ...diff.added.flatMap((state) => [heading(state, "added"), image(state.address, "after")]),
    ...diff.removed.flatMap((state) => [heading(state, "removed"), image(state.address, "before")]),
  ].join("\n\n")}\n`

/** Writes the pictures of a diff and `summary.md` into a folder, and gives the summary's path. */
export const writeReport = Effect.fnUntraced(function* (
  diff: SetDiff,
  folder: string,
): Effect.fn.Return<string, FileSystemError | RenderError> {
  const copy = (side: "before" | "after", { address, png }: StateEntry): Effect.Effect<void, FileSystemError> =>
    tryFile("copy a picture to", folder, () => {
      const path = join(folder, picturePath(address, side))
      mkdirSync(dirname(path), { recursive: true })
      copyFileSync(join(diff[side].folder, png), path)
    })
  for (const state of [...diff.changed.map(({ before }) => before), ...diff.removed]) yield* copy("before", state)
  for (const state of [...diff.changed.map(({ after }) => after), ...diff.added]) yield* copy("after", state)
  for (const state of diff.changed) {
    const png = yield* renderPng(differenceFrame(state.frames.before, state.frames.after, state))
    yield* writeAtomic(join(folder, picturePath(state.address, "difference")), png)
  }
  const summary = join(folder, "summary.md")
  yield* writeAtomic(summary, summarize(diff))
  return summary
})
