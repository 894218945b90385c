import { eastAsianWidth } from "get-east-asian-width"
import type { Span } from "./frame.ts"

/** What a reader takes for one character, and the number of columns that it fills. */
export interface Grapheme {
  readonly text: string
  readonly width: number
}

/** Latin, Greek, Cyrillic, common symbols, kana and Han: each code unit is a grapheme, so no segmenter is needed. */
const simple = /^[ -\u02ff\u0370-\u0482\u2010-\u2027\u2190-\u2bff\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff]*$/
const emoji = /\p{Emoji_Presentation}|\p{Emoji}\ufe0f|\p{Extended_Pictographic}(?:\u200d|\p{Emoji_Modifier})/u
const pictograph = /\p{Extended_Pictographic}|\p{Regional_Indicator}|\u20e3/u
const zeroWidth = /^[\p{Default_Ignorable_Code_Point}\p{Mn}]+$/u

let segmenter: Intl.Segmenter | undefined

function split(text: string): Array<string> {
  if (simple.test(text)) return text.split("")
  segmenter ??= new Intl.Segmenter("en")
  return Array.from(segmenter.segment(text), ({ segment }) => segment)
}

/** Whether a grapheme is shown as a colour picture rather than as a letter. */
export const isEmoji = (grapheme: string): boolean => emoji.test(grapheme) && !grapheme.includes("\ufe0e")

const usualWidth = (grapheme: string): number =>
  zeroWidth.test(grapheme) ? 0 : isEmoji(grapheme) ? 2 : eastAsianWidth(grapheme.codePointAt(0) ?? 0)

/** Text that comes with no width, as most terminals would lay it out. */
export const textGraphemes = (text: string): Array<Grapheme> =>
  split(text)
    .map((part) => ({ text: part, width: usualWidth(part) }))
    .filter(({ width }) => width > 0)

/** Makes the usual widths add up to the stated one. Terminals disagree mostly about pictographs, so those yield first. */
function reconcile(graphemes: Array<Grapheme>, width: number): Array<Grapheme> {
  let missing = graphemes.reduce((rest, grapheme) => rest - grapheme.width, width)
  const adjust = (yields: (text: string) => boolean): void =>
    graphemes.forEach(({ text, width: own }, index) => {
      const step = Math.sign(missing)
      if (step === 0 || own !== (step > 0 ? 1 : 2) || !yields(text)) return
      graphemes[index] = { text, width: own + step }
      missing -= step
    })
  adjust((text) => pictograph.test(text))
  adjust((text) => missing < 0 || text.length > 1)
  for (; missing > 0; missing--) graphemes.push({ text: " ", width: 1 })
  return graphemes.slice(0, graphemes.length + missing)
}

/** The graphemes of a span. Their widths always add up to the span's. */
export function spanGraphemes({ text, width }: Pick<Span, "text" | "width">): Array<Grapheme> {
  const parts = split(text)
  if (parts.length === width) return parts.map((part) => ({ text: part, width: 1 }))
  if (parts.length * 2 === width && !/^[ -~]*$/.test(text)) return parts.map((part) => ({ text: part, width: 2 }))
  return reconcile(textGraphemes(text), width)
}
