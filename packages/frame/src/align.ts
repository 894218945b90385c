// Finds the text of one screen in another. A row may cross a dialog, a side panel and what lies behind them, which move
// apart from each other, so rows are cut into phrases first.
import { type Column, partsOf } from "./diff.ts"
import type { TextMatch } from "./find.ts"

/** The cell that covers each column of each row. */
export type Grid = ReadonlyArray<ReadonlyArray<Column>>

/** Words in a row with at most one blank between them, or a run of lines and blocks. */
export interface Phrase extends TextMatch {
  readonly text: string
  readonly drawing: boolean
}

/** A phrase, and what it became. */
export interface Link {
  readonly before: Phrase
  readonly after: Phrase
}

/** Phrases that all moved by the same number of columns and rows. */
export interface RowMove {
  readonly dx: number
  readonly dy: number
  readonly links: ReadonlyArray<Link>
}

/** What became of each phrase. Drawings are only followed when they move. */
export interface Alignment {
  readonly kept: ReadonlyArray<Link>
  readonly moves: ReadonlyArray<RowMove>
  readonly edited: ReadonlyArray<Link>
  readonly added: ReadonlyArray<Phrase>
  readonly removed: ReadonlyArray<Phrase>
}

/** The background of a cell as `#rrggbb`, if there is such a cell. */
export const groundAt = (grid: Grid, x: number, y: number): string | undefined => {
  const cell = grid[y]?.[x]
  return cell && partsOf(cell).ground
}

/** Whether a character is part of a border or a block. */
export const isDrawing = (text: string): boolean => text >= "\u2500" && text < "\u25a0"

/** The text of some columns of a row. */
export const textOf = (cells: ReadonlyArray<Column>): string =>
  cells.reduce((text, cell, index) => (cell === cells[index - 1] ? text : text + cell.text), "")

function phrasesOf(row: ReadonlyArray<Column>, y: number): Array<Phrase> {
  const phrases: Array<Phrase & { text: string; width: number }> = []
  for (const [column, { text, x, width }] of row.entries()) {
    if (text === " " || x !== column) continue
    const drawing = isDrawing(text)
    const last = phrases.at(-1)
    const gap = last === undefined ? Infinity : x - last.x - last.width
    if (last?.drawing === drawing && gap <= 1) {
      last.text += " ".repeat(gap) + text
      last.width += gap + width
    } else phrases.push({ x, y, width, text, drawing })
  }
  return phrases
}

/** Items by a key of each, in their order. */
export function groupBy<A, K>(items: Iterable<A>, keyOf: (item: A) => K): Map<K, Array<A>> {
  const groups = new Map<K, Array<A>>()
  for (const item of items) {
    const key = keyOf(item)
    if (groups.get(key)?.push(item) === undefined) groups.set(key, [item])
  }
  return groups
}

/** Phrases that have no partner yet. */
interface Loose {
  readonly before: Set<Phrase>
  readonly after: Set<Phrase>
}

/** The links whose phrases are both still loose, which then no longer are. */
const take = (loose: Loose, links: ReadonlyArray<Link>): Array<Link> =>
  links.filter(
    ({ before, after }) => loose.after.has(after) && loose.before.delete(before) && loose.after.delete(after),
  )

/** Bounds on the search, which keep its time in proportion to the screen. */
const maxTwins = 32
const maxShifts = 8

/** Less text than this is as likely to be there twice as to have moved. */
const minMovedWidth = 3

/** A border looks the same in every row, so a piece of it tells nothing. */
const evidence = (links: ReadonlyArray<Link>): number =>
  links.reduce((sum, { after }) => sum + (after.drawing && after.width < minMovedWidth ? 0 : after.width), 0)

function findMoves(loose: Loose): Array<RowMove> {
  const twins = groupBy(loose.before, ({ text }) => text)
  const candidates = [...groupBy(loose.after, ({ text }) => text)].flatMap(([text, afters]) =>
    afters.flatMap((after, index) =>
      (twins.get(text) ?? [])
        .slice(Math.max(0, index - maxTwins), index + maxTwins)
        .map((before) => ({ before, after, dx: after.x - before.x, dy: after.y - before.y })),
    ),
  )
  return [...groupBy(candidates, ({ dx, dy }) => `${dx} ${dy}`).values()]
    .map((links) => ({ dx: links[0]?.dx ?? 0, dy: links[0]?.dy ?? 0, links, weight: evidence(links) }))
    .toSorted((a, b) => b.weight - a.weight || Math.hypot(a.dx, a.dy) - Math.hypot(b.dx, b.dy))
    .flatMap(({ dx, dy, links }) => {
      const free = links.filter(({ before, after }) => loose.before.has(before) && loose.after.has(after))
      return evidence(free) < minMovedWidth ? [] : [{ dx, dy, links: take(loose, free) }]
    })
}

/** How many items two lists share at their start, and then at their end. */
export function sharedEnds(a: ArrayLike<string>, b: ArrayLike<string>): readonly [start: number, end: number] {
  const most = Math.min(a.length, b.length)
  let [start, end] = [0, 0]
  while (start < most && a[start] === b[start]) start++
  while (start + end < most && a[a.length - 1 - end] === b[b.length - 1 - end]) end++
  return [start, end]
}

/** A phrase was edited if one much like it is in its row, or any other has taken its place. */
function findEdits(loose: Loose, moves: ReadonlyArray<RowMove>): Array<Link> {
  const isText = ({ drawing }: Phrase): boolean => !drawing
  const rows = groupBy([...loose.before].filter(isText), ({ y }) => y)
  const shifts = moves.slice(0, maxShifts).map(({ dx, dy, links }) => {
    const moved = new Set(links.map(({ after }) => after.y))
    return { dx, dy, reaches: (y: number) => [-2, -1, 0, 1, 2].some((step) => moved.has(y + step)) }
  })
  const candidates = [...loose.after].filter(isText).flatMap((after) =>
    [{ dx: 0, dy: 0, reaches: () => true }, ...shifts].flatMap(({ dx, dy, reaches }) =>
      (rows.get(after.y - dy) ?? []).flatMap((before) => {
        const [start, end] = sharedEnds(before.text, after.text)
        const likeness = (start + end) / Math.max(before.text.length, after.text.length)
        const overlaps = before.x + dx < after.x + after.width && after.x < before.x + dx + before.width
        const score = likeness + (overlaps && reaches(after.y) ? 0.5 : 0)
        return score < 0.5 ? [] : [{ before, after, score }]
      }),
    ),
  )
  return take(
    loose,
    candidates.toSorted((a, b) => b.score - a.score),
  )
}

/** Says of each phrase of two screens whether it was kept, moved, edited, added or removed. */
export function alignGrids(before: Grid, after: Grid): Alignment {
  const loose: Loose = { before: new Set(before.flatMap(phrasesOf)), after: new Set(after.flatMap(phrasesOf)) }
  const place = ({ x, y, text }: Phrase): string => `${x} ${y} ${text}`
  const olds = new Map(Array.from(loose.before, (phrase) => [place(phrase), phrase]))
  const inPlace = [...loose.after].flatMap((phrase) => {
    const old = olds.get(place(phrase))
    return old === undefined ? [] : [{ before: old, after: phrase }]
  })
  const kept = take(loose, inPlace).filter((link) => !link.after.drawing)
  const moves = findMoves(loose)
  const edited = findEdits(loose, moves)
  const rest = (phrases: Set<Phrase>): Array<Phrase> => [...phrases].filter(({ drawing }) => !drawing)
  return { kept, moves, edited, added: rest(loose.after), removed: rest(loose.before) }
}
