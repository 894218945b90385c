// The causes of a change, in words. Two screens that changed for the same reason have causes with the same summary.
import { decorationText } from "./cells.ts"
import { isDrawing, type Link, type RowMove, type Phrase, sharedEnds } from "./align.ts"
import { type Column, partsOf } from "./diff.ts"
import { Attribute } from "./frame.ts"

/** Text, or a colour as `#rrggbb`, that became another. */
export interface Shift {
  readonly from: string
  readonly to: string
}

/** One reason why two screens differ. */
export interface Cause {
  /** Equal for the same cause on any screen. */
  readonly id: string
  /** `layout` is a border or a background that grew or shrank with the text. */
  readonly kind: "size" | "text" | "added" | "removed" | "moved" | "layout" | "color" | "style" | "cursor"
  readonly summary: string
  /** The ids of other causes on the same screen, of which this may be no more than an effect. */
  readonly follows?: ReadonlyArray<string> | undefined
  /** Whether it lies behind a dialog. */
  readonly dimmed?: boolean | undefined
  /** For an edit, the words that differ, and a summary that quotes the whole label if that is short. */
  readonly words?: Shift | undefined
  readonly inFull?: string | undefined
  readonly colors?: Shift | undefined
  /** For a colour, what it lay on. */
  readonly ground?: Shift | undefined
  /** For a colour, whether it is that of a background or a border, and not of text. */
  readonly fills?: boolean | undefined
}

const maxQuoted = 60
const maxLabel = 40

/** Text of a screen, in quotes, and cut short if it is long. */
export function quote(text: string): string {
  const characters = Array.from(text)
  return `"${characters.length > maxQuoted ? `${characters.slice(0, maxQuoted - 1).join("")}…` : text}"`
}

/** A cause that its summary tells apart from all others. */
export const plainCause = (kind: Cause["kind"], summary: string): Cause => ({ id: summary, kind, summary })

/** Some text became other text. */
export const rewording = (from: string, to: string): Cause => ({
  id: JSON.stringify([from, to]),
  kind: "text",
  words: { from, to },
  summary: `${quote(from)} became ${quote(to)}`,
})

/** Only the words that differ, so that a label is one cause whatever stands beside it. */
export function editCause({ before, after }: Link): Cause {
  const [old, now] = [before.text.split(" "), after.text.split(" ")]
  let [start, end] = sharedEnds(old, now)
  // Words that were only put in or taken out need one beside them to read as a change.
  if (start + end === Math.min(old.length, now.length)) [start, end] = start > 0 ? [start - 1, end] : [start, end - 1]
  const middle = (words: ReadonlyArray<string>): string => words.slice(start, words.length - end).join(" ")
  const isShort = Math.max(before.width, after.width) <= maxLabel
  return {
    ...rewording(middle(old), middle(now)),
    inFull: isShort ? rewording(before.text, after.text).summary : undefined,
  }
}

/** Text came or went. */
export const presenceCause = (kind: "added" | "removed", text: string): Cause => ({
  id: `${kind} ${text}`,
  kind,
  summary: `${quote(text)} was ${kind}`,
})

const distance = (count: number, unit: string, back: string, on: string): ReadonlyArray<string> =>
  count === 0 ? [] : [`${Math.abs(count)} ${unit}${Math.abs(count) === 1 ? "" : "s"} ${count < 0 ? back : on}`]

/** A block has other text on each screen, so only the way that it went tells it from another. */
export function moveCause({ dx, dy, links }: RowMove): Cause {
  const way = [...distance(dy, "row", "up", "down"), ...distance(dx, "column", "left", "right")].join(" and ")
  const texts: ReadonlyArray<Phrase> = links.map(({ after }) => after).filter(({ drawing }) => !drawing)
  const [first] = texts
  const what = first === undefined ? "A drawing" : `${texts.length > 1 ? "The block with " : ""}${quote(first.text)}`
  return { id: `moved ${way}`, kind: "moved", summary: `${what} moved ${way}` }
}

function recoloring(colors: Shift, about: Pick<Cause, "dimmed" | "ground" | "fills">): Cause {
  const summary = `${colors.from} became ${colors.to}${about.dimmed ? " behind a dialog" : ""}`
  return { ...plainCause("color", summary), colors, ...about }
}

/** The other attributes show in the colours. */
const faceNames = ["bold", "italic", "underline", "blink", "strikethrough"] as const

const describeFaces = (faces: number, { decoration }: Column): string =>
  [...faceNames.filter((name) => faces & Attribute[name]), decorationText(decoration)].join(" ").trim() || "plain"

/** What makes two cells look different, apart from their text. `screen` is the background of the whole screen. */
export function lookCauses(before: Column, after: Column, dimmed: boolean, screen: Shift): ReadonlyArray<Cause> {
  const [old, now] = [partsOf(before), partsOf(after)]
  const ground = { from: old.ground, to: now.ground }
  const causes = old.ground === now.ground ? [] : [recoloring(ground, { dimmed, ground: screen, fills: true })]
  if (old.ink && now.ink && old.ink !== now.ink)
    causes.push(recoloring({ from: old.ink, to: now.ink }, { dimmed, ground, fills: isDrawing(after.text) }))
  const [was, is] = [describeFaces(old.faces, before), describeFaces(now.faces, after)]
  if (was !== is && (before.text === " ") === (after.text === " "))
    causes.push(plainCause("style", `Text went from ${was} to ${is}`))
  return causes
}
