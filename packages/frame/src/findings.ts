import { type Grid, groundAt, textOf } from "./align.ts"
import { type Backdrop, findBackdrop } from "./backdrop.ts"
import { type Cause, lookCauses, type Shift } from "./causes.ts"
import type { Column } from "./diff.ts"
import type { TextMatch } from "./find.ts"
import { type Fading, fadingOf } from "./legibility.ts"

type Side = "before" | "after"
type Place = Pick<TextMatch, "x" | "y">

/** What became of some cells. `text` is text that was edited, and `color` covers bold and the like too. */
export type MarkKind = "text" | "added" | "removed" | "moved" | "color" | "cursor"

/** A run of cells that changed in one way, with the ids of the causes. */
export interface ChangeMark extends TextMatch {
  readonly kind: MarkKind
  readonly causes: ReadonlyArray<string>
}

/** Text of the screen after that became unreadable, in one pair of colours. */
export interface FadedText extends Fading {
  /** The longest piece of it. */
  readonly sample: string
  readonly cells: ReadonlyArray<TextMatch>
}

/** What a mark says, apart from its place. */
export type Label = Pick<ChangeMark, "kind" | "causes">

/** What it means that one look became another: its label, if it shows, and how each letter faded. */
interface Judgement {
  readonly label: Label | undefined
  readonly fadings: Map<string, Fading | undefined>
}

/** The runs of equal values in each row. */
function runsOf<A>(rows: ReadonlyArray<ReadonlyArray<A | undefined>>): Array<TextMatch & { readonly value: A }> {
  const runs: Array<TextMatch & { width: number; readonly value: A }> = []
  for (const [y, row] of rows.entries())
    row.forEach((value, x) => {
      const last = runs.at(-1)
      if (value === undefined) return
      if (last?.value === value && last.y === y && last.x + last.width === x) last.width++
      else runs.push({ x, y, width: 1, value })
    })
  return runs
}

/** Collects what is found out about two screens: the causes, the mark of each cell, and the text that faded. */
export class Findings {
  readonly backdrops: Readonly<Record<Side, Backdrop>>
  readonly #causes = new Map<string, Cause>()
  readonly #rows = new Map<number, Set<Cause>>()
  readonly #grids: Readonly<Record<Side, Grid>>
  readonly #labels: Readonly<Record<Side, Array<Array<Label | undefined>>>>
  readonly #screen: Shift
  readonly #faded: Array<Array<Fading | undefined>>
  /** Screens have many cells and few looks, so each pair of looks is judged once: in front, and behind a dialog. */
  readonly #judged = new Map<string, Map<string, Array<Judgement>>>()

  constructor(before: Grid, after: Grid) {
    this.#grids = { before, after }
    this.backdrops = { before: findBackdrop(before), after: findBackdrop(after) }
    this.#labels = { before: before.map(() => []), after: after.map(() => []) }
    this.#screen = { from: groundAt(before, 0, 0) ?? "#000000", to: groundAt(after, 0, 0) ?? "#000000" }
    this.#faded = after.map(() => [])
  }

  note(cause: Cause): Cause {
    if (!this.#causes.has(cause.id)) this.#causes.set(cause.id, cause)
    return cause
  }

  /** Notes some causes, and gives the label for the cells that they changed. */
  label(kind: MarkKind, ...causes: ReadonlyArray<Cause>): Label {
    return { kind, causes: causes.map((cause) => this.note(cause).id) }
  }

  /** Notes that a cause changed the text of some rows, or its place. */
  touch(cause: Cause, rows: ReadonlyArray<number>): void {
    for (const y of rows) this.#rows.set(y, (this.#rows.get(y) ?? new Set<Cause>()).add(cause))
  }

  /** The causes that touch a row within `reach` of any of these. */
  near(rows: ReadonlyArray<number>, reach: number): Array<Cause> {
    const isNear = (y: number): boolean => rows.some((row) => Math.abs(row - y) <= reach)
    return [...new Set([...this.#rows].flatMap(([y, causes]) => (isNear(y) ? [...causes] : [])))]
  }

  /** Notes that a cause may be no more than an effect of one of some others. */
  follow({ id }: Cause, others: ReadonlyArray<Cause>): void {
    const cause = this.#causes.get(id)
    if (cause === undefined || others.length === 0) return
    this.#causes.set(id, { ...cause, follows: [...(cause.follows ?? []), ...others.map((other) => other.id)] })
  }

  causes(): Array<Cause> {
    return [...this.#causes.values()]
  }

  mark(side: Side, { x, y, width }: TextMatch, label: Label): void {
    const row = this.#labels[side][y] ?? []
    for (let column = x; column < x + width; column++) row[column] = label
  }

  /** Marks two cells that stand for each other, if they look different. */
  compareLooks(from: Place, to: Place): void {
    const [old, now] = [this.#grids.before[from.y]?.[from.x], this.#grids.after[to.y]?.[to.x]]
    if (old === undefined || now === undefined || old.look === now.look) return
    const dimmed = this.backdrops.before(from.x, from.y) || this.backdrops.after(to.x, to.y)
    const { label, fadings } = this.#judge(old, now, dimmed)
    if (label === undefined) return
    this.mark("before", { x: from.x, y: from.y, width: 1 }, label)
    this.mark("after", { x: to.x, y: to.y, width: 1 }, label)
    if (dimmed || now.text === " ") return
    const letter = `${now.attributes} ${now.text}`
    if (!fadings.has(letter)) fadings.set(letter, fadingOf(old, now))
    const row = this.#faded[to.y] ?? []
    row[to.x] = fadings.get(letter)
  }

  #judge(old: Column, now: Column, dimmed: boolean): Judgement {
    const ofOld = this.#judged.get(old.look) ?? new Map<string, Array<Judgement>>()
    const ofBoth = ofOld.get(now.look) ?? []
    const known = ofBoth[Number(dimmed)]
    if (known !== undefined) return known
    this.#judged.set(old.look, ofOld.set(now.look, ofBoth))
    const causes = lookCauses(old, now, dimmed, this.#screen)
    const label = causes.length > 0 ? this.label("color", ...causes) : undefined
    return (ofBoth[Number(dimmed)] = { label, fadings: new Map() })
  }

  marks(side: Side): Array<ChangeMark> {
    return runsOf(this.#labels[side]).map(({ x, y, width, value: { kind, causes } }) => ({ x, y, width, kind, causes }))
  }

  /** The faded text, with the blanks and signs between its letters. */
  faded(): Array<FadedText> {
    const found = new Map<string, Fading & { sample: string; cells: Array<TextMatch & { width: number }> }>()
    for (const { value, x, y, width } of runsOf(this.#faded)) {
      const key = value.color + value.background
      const entry = found.get(key) ?? { ...value, sample: "", cells: [] }
      found.set(key, entry)
      const row = this.#grids.after[y] ?? []
      const last = entry.cells.at(-1)
      const between = last?.y === y ? row.slice(last.x + last.width, x) : undefined
      const joins = between?.every(({ text, look }) => text === " " || look === row[x]?.look)
      const run = last && joins && !textOf(between ?? []).includes("  ") ? last : { x, y, width }
      if (run === last) run.width = x + width - run.x
      else entry.cells.push(run)
      if (run.width > entry.sample.length) entry.sample = textOf(row.slice(run.x, run.x + run.width))
    }
    return [...found.values()]
  }
}
