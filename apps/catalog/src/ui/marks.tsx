import type { ChangedCells, MaskedCells, TextMatch, Viewport } from "@drive/frame"
import type { VNode } from "preact"

/** Why cells are marked. */
export type MarkKind = ChangedCells["kind"] | "normalized" | "found"

/** Marked cells. */
export interface Mark extends TextMatch {
  readonly kind: MarkKind
}

const meanings: Readonly<Record<MarkKind, string>> = {
  text: "Text changed",
  color: "Colour changed",
  cursor: "Cursor moved",
  normalized: "Normalised",
  found: "Found",
}

const kindsOf = (marks: ReadonlyArray<Mark>): Array<MarkKind> =>
  (Object.keys(meanings) as Array<MarkKind>).filter((kind) => marks.some((mark) => mark.kind === kind))

const outline = (runs: ReadonlyArray<TextMatch>): string =>
  runs.map(({ x, y, width }) => `M${x} ${y}h${width}v1h${-width}z`).join("")

/** The marks of cells that a capture rewrote. */
export const normalizedMarks = (cells: ReadonlyArray<MaskedCells> = []): Array<Mark> =>
  cells.map((run) => ({ ...run, kind: "normalized" }))

interface Props {
  readonly size: Viewport
  readonly marks: ReadonlyArray<Mark>
  /** Dims all that is not marked. */
  readonly spotlight?: boolean
}

/** Marks over a screen: one path for each kind, however many cells there are. */
export const Marks = ({ size: { cols, rows }, marks, spotlight }: Props): VNode => (
  <svg class="marks" viewBox={`0 0 ${cols} ${rows}`} preserveAspectRatio="none" aria-hidden="true">
    {spotlight && (
      <path
        class="shade"
        d={`M0 0v${rows}h${cols}V0z${outline(marks.filter(({ kind }) => kind === "text" || kind === "color"))}`}
      />
    )}
    {kindsOf(marks).map((kind) => (
      <path key={kind} data-kind={kind} d={outline(marks.filter((mark) => mark.kind === kind))} />
    ))}
  </svg>
)

/** What the marks on a screen mean, and how many cells have each. */
export const Legend = ({ marks }: Pick<Props, "marks">): VNode => (
  <span class="legend">
    {kindsOf(marks).map((kind) => (
      <span key={kind} data-kind={kind}>
        {meanings[kind]}{" "}
        <span class="count">{marks.reduce((sum, mark) => sum + (mark.kind === kind ? mark.width : 0), 0)}</span>
      </span>
    ))}
  </span>
)
