import { diffArrays } from "diff"

/** A line of a text diff. `row` counts from 0: in the text before for a removed line, and otherwise in the text after. */
export interface DiffLine {
  readonly kind: "same" | "removed" | "added"
  readonly text: string
  readonly row: number
}

/** Compares two texts, such as those of `frameText`, line by line. Lines that only moved count as the same. */
export function diffText(before: string, after: string): Array<DiffLine> {
  let [old, now] = [0, 0]
  return diffArrays(before.split("\n"), after.split("\n")).flatMap(({ added, removed, value }) =>
    value.map((text): DiffLine => {
      if (removed) return { kind: "removed", text, row: old++ }
      if (!added) old++
      return { kind: added ? "added" : "same", text, row: now++ }
    }),
  )
}

const signs = { same: " ", removed: "-", added: "+" } as const

/** The changed lines with `context` lines around them, marked as in a patch. Empty when nothing changed. */
export function formatTextDiff(lines: ReadonlyArray<DiffLine>, context = 1): string {
  const shown = lines.map((_, index) =>
    lines.slice(Math.max(0, index - context), index + context + 1).some(({ kind }) => kind !== "same"),
  )
  return lines
    .flatMap(({ kind, text, row }, index) => {
      if (shown[index] !== true) return []
      return [...(shown[index - 1] === true ? [] : [`@@ row ${row + 1} @@`]), `${signs[kind]} ${text}`.trimEnd()]
    })
    .join("\n")
}
