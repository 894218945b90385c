import {
  alignGrids,
  type Alignment,
  type Grid,
  groundAt,
  groupBy,
  isDrawing,
  type Link,
  type RowMove,
  sharedEnds,
} from "./align.ts"
import { type Cause, editCause, moveCause, plainCause, presenceCause, rewording } from "./causes.ts"
import { cursorLook } from "./cursor.ts"
import { columnsOf, cursorOf, diffFrames, sameCursor } from "./diff.ts"
import type { TextMatch } from "./find.ts"
import { type ChangeMark, type FadedText, Findings, type Label } from "./findings.ts"
import type { Frame } from "./frame.ts"

/** Why two frames differ. It has a cause exactly when `diffFrames` finds a difference. */
export interface Explanation {
  readonly causes: ReadonlyArray<Cause>
  /** The changed cells of each screen. Text that only moved is marked as moved, wherever it went. */
  readonly marks: Readonly<Record<"before" | "after", ReadonlyArray<ChangeMark>>>
  readonly faded: ReadonlyArray<FadedText>
}

/** Two screens, how their text lines up, and what has been found so far. */
interface Work extends Alignment {
  readonly before: Grid
  readonly after: Grid
  readonly findings: Findings
  /** Whether one background gave way to another that the screen had already, as when a panel grows. */
  readonly isSwap: (from: string | undefined, to: string | undefined) => boolean
}

/** How many rows of padding and border a block has around its text. */
const padding = 3

const reshaping = plainCause("layout", "A border or a background changed its shape")

/** A theme may have changed as well, so each background is taken to have become what most of its cells have now. */
function findSwaps(before: Grid, after: Grid): Work["isSwap"] {
  const pairs = before.flatMap((row, y) => row.map((_, x) => [groundAt(before, x, y), groundAt(after, x, y)] as const))
  const rarestFirst = [...groupBy(pairs, ([from, to]) => `${from}${to}`).values()].toSorted(
    (a, b) => a.length - b.length,
  )
  const usual = new Map(rarestFirst.flatMap((same) => same.slice(0, 1)))
  const known = new Set([...usual].flat())
  const stayed = new Set(rarestFirst.map(([pair]) => pair?.[1]))
  return (from, to) => from !== to && known.has(to) && (usual.get(from) !== to || stayed.has(from))
}

/** Compares the looks of `width` columns of a link, from `from` in the phrase before and from `to` in the one after. */
function compareRun(work: Work, { before, after }: Link, from: number, to: number, width: number): void {
  const isKept = before.text === after.text && before.x === after.x && before.y === after.y
  for (let step = 0; step < width; step++) {
    const old = { x: before.x + from + step, y: before.y }
    const now = { x: after.x + to + step, y: after.y }
    // Text that went into or out of a list's highlight did not change its colour.
    if (isKept || !work.isSwap(groundAt(work.before, old.x, old.y), groundAt(work.after, now.x, now.y)))
      work.findings.compareLooks(old, now)
  }
}

function explainEdit(work: Work, link: Link): void {
  const { findings } = work
  const { before, after } = link
  const texts = (grid: Grid, { x, y, width }: TextMatch): Array<string> =>
    (grid[y] ?? []).slice(x, x + width).map(({ text }) => text)
  const [start, end] = sharedEnds(texts(work.before, before), texts(work.after, after))
  // The first new letter stands for the old one in its place, so a label with a new colour too has both causes.
  compareRun(work, link, 0, 0, Math.min(before.width, after.width, start + 1))
  compareRun(work, link, before.width - end, after.width - end, end)
  const cause = { ...editCause(link), dimmed: findings.backdrops.after(after.x, after.y) }
  const label = findings.label("text", cause)
  findings.mark("before", { ...before, x: before.x + start, width: before.width - start - end }, label)
  findings.mark("after", { ...after, x: after.x + start, width: after.width - start - end }, label)
  findings.touch(cause, [before.y, after.y])
}

/** What came or went in one row is one cause. */
function explainPresence(work: Work, kind: "added" | "removed"): void {
  const { findings } = work
  const side = kind === "added" ? "after" : "before"
  const isDimmed = ({ x, y }: TextMatch): boolean => findings.backdrops[side](x, y)
  for (const phrases of groupBy(work[kind], (phrase) => `${phrase.y} ${isDimmed(phrase)}`).values()) {
    const cause = {
      ...presenceCause(kind, phrases.map(({ text }) => text).join("  ")),
      dimmed: phrases.every(isDimmed),
    }
    const label = findings.label(kind, cause)
    for (const phrase of phrases) {
      findings.mark(side, phrase, label)
      findings.touch(cause, [phrase.y])
    }
  }
}

/** Rows move to make room for a row, and the rest of a row for a longer word. At the far end, rows go out of sight. */
function explainMove(work: Work, move: RowMove): void {
  const { findings } = work
  const { dx, dy, links } = move
  const cause = moveCause(move)
  const label = findings.label("moved", cause)
  for (const link of links) {
    findings.mark("before", link.before, label)
    findings.mark("after", link.after, label)
    compareRun(work, link, 0, 0, link.after.width)
  }
  const rows = [...new Set(links.flatMap(({ before, after }) => [before.y, after.y]))]
  const beside = rows.map((y) => findings.near([y], 0).filter(({ kind }) => kind !== "moved"))
  if (dy === 0 && beside.every((causes) => causes.length > 0)) findings.follow(cause, beside.flat())
  if (dx === 0) {
    const near = groupBy(findings.near(rows, Math.abs(dy) + 1), ({ kind }) => kind)
    const [added, removed] = [near.get("added") ?? [], near.get("removed") ?? []]
    findings.follow(cause, [...added, ...removed])
    for (const each of added) findings.follow(each, removed.slice(0, padding))
    for (const each of removed) findings.follow(each, added.slice(0, padding))
  }
  findings.touch(cause, rows)
}

/** The columns of each row that the phrases of one side cover. */
function coverage(work: Work, side: "before" | "after"): ReadonlyArray<ReadonlyArray<boolean>> {
  const covered = work[side].map((row) => row.map(() => false))
  const links = [...work.kept, ...work.edited, ...work.moves.flatMap((move) => move.links)]
  for (const { x, y, width } of [...links.map((link) => link[side]), ...work[side === "before" ? "removed" : "added"]])
    covered[y]?.fill(true, x, x + width)
  return covered
}

function explainDrawing(findings: Findings, cell: TextMatch, old: string, now: string): void {
  if (old === " ") return findings.mark("after", cell, findings.label("added", presenceCause("added", now)))
  if (now === " ") return findings.mark("before", cell, findings.label("removed", presenceCause("removed", old)))
  for (const side of ["before", "after"] as const)
    findings.mark(side, cell, findings.label("text", rewording(old, now)))
}

/** The cells that no phrase covers: blanks and borders. Near text that changed, they change their shape with it. */
function explainRest(work: Work): void {
  const { before, after, findings, moves } = work
  const [vacated, covered] = [coverage(work, "before"), coverage(work, "after")]
  const reach = padding + moves.reduce((most, { dy }) => Math.max(most, Math.abs(dy)), 0)
  const mainMoves = moves.slice(0, padding)
  let shape: Label | undefined
  for (const [y, row] of after.entries()) {
    const near = findings.near([y], reach)
    for (const [x, now] of row.entries()) {
      const old = before[y]?.[x]
      if (old === undefined || covered[y]?.[x] || (old.text === now.text && old.look === now.look)) continue
      const cell = { x, y, width: 1 }
      const oldText = vacated[y]?.[x] ? " " : old.text
      const isShifted = mainMoves.some(({ dx, dy }) => {
        const source = before[y - dy]?.[x - dx]
        return source?.text === now.text && source.look === now.look
      })
      const isRedrawn = oldText !== now.text
      const isReplaced = isRedrawn && isDrawing(oldText) && isDrawing(now.text) && !isShifted
      const isReshaped = isRedrawn || work.isSwap(groundAt(before, x, y), groundAt(after, x, y))
      if (near.length > 0 && !isReplaced && (isReshaped || (isShifted && !vacated[y]?.[x]))) {
        if (shape === undefined) findings.follow(findings.note(reshaping), near)
        findings.mark("after", cell, (shape ??= findings.label("moved", reshaping)))
      } else if (isRedrawn) explainDrawing(findings, cell, oldText, now.text)
      else if (!vacated[y]?.[x]) findings.compareLooks(cell, cell)
    }
  }
}

function explainCursor(findings: Findings, before: Frame, after: Frame): Explanation["marks"] {
  const [[old], [now]] = [cursorOf(before), cursorOf(after)]
  if (sameCursor(before, after)) return { before: [], after: [] }
  const moved = old?.x !== now?.x || old?.y !== now?.y
  const change = moved ? "moved" : `went from ${cursorLook(before)} to ${cursorLook(after)}`
  const cause = plainCause("cursor", `The cursor ${old && now ? change : now ? "appeared" : "vanished"}`)
  const label = findings.label("cursor", cause)
  if (old && now && moved) findings.follow(cause, findings.near([old.y, now.y], padding))
  return { before: old ? [{ ...old, ...label }] : [], after: now ? [{ ...now, ...label }] : [] }
}

/** A dialog that changes its size covers or uncovers text behind it, and a screen that does so lays all out anew. */
function explainSizes(findings: Findings, before: Frame, after: Frame): void {
  const placings = findings.causes().filter(({ kind }) => kind !== "color" && kind !== "style")
  const [from, to] = [before, after].map(({ cols, rows }) => `${cols}x${rows}`)
  const size = from === to ? undefined : findings.note(plainCause("size", `The screen went from ${from} to ${to}`))
  const inFront = placings.find(({ dimmed, kind }) => !dimmed && kind !== "layout" && kind !== "cursor")
  for (const cause of placings) {
    const source = size ?? (cause.dimmed ? inFront : undefined)
    if (source !== undefined) findings.follow(cause, [source])
  }
}

/** Lines up the text of two frames, and says what was edited, added, removed, moved or recoloured, and what faded. */
export function explainFrames(old: Frame, now: Frame): Explanation {
  const [before, after] = [old.lines.map(columnsOf), now.lines.map(columnsOf)]
  const findings = new Findings(before, after)
  const alignment = alignGrids(before, after)
  const { moves, edited, added, removed } = alignment
  const isSameText = moves.length + edited.length + added.length + removed.length === 0
  const work: Work = {
    ...alignment,
    before,
    after,
    findings,
    isSwap: isSameText ? () => false : findSwaps(before, after),
  }
  for (const link of work.kept) compareRun(work, link, 0, 0, link.after.width)
  for (const link of work.edited) explainEdit(work, link)
  for (const kind of ["added", "removed"] as const) explainPresence(work, kind)
  for (const move of work.moves) explainMove(work, move)
  explainRest(work)
  const cursor = explainCursor(findings, old, now)
  explainSizes(findings, old, now)
  // All that is left is blanks that one frame has and the other leaves out.
  if (findings.causes().length === 0 && diffFrames(old, now).kinds.length > 0) findings.note(reshaping)
  return {
    causes: findings.causes(),
    marks: {
      before: [...findings.marks("before"), ...cursor.before],
      after: [...findings.marks("after"), ...cursor.after],
    },
    faded: findings.faded(),
  }
}
