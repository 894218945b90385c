import type { ScreenTexts } from "@drive/capture/browser"
import type { FlowStep } from "./steps.ts"

/** A step that a search found. */
export interface Hit {
  readonly step: FlowStep
  /** The row of its screen that has the query or a word of it, split around that. */
  readonly excerpt?: readonly [before: string, match: string, after: string] | undefined
}

/** How much of a row is shown on each side of a match. */
const contextLength = 28

const wordsOf = (query: string): ReadonlyArray<string> => query.toLowerCase().split(/\s+/).filter(Boolean)

/** Patterns in any case: for a query as it was typed, and for any one of its words. */
export function queryPatterns(query: string): readonly [phrase: RegExp, anyWord: RegExp] {
  const words = wordsOf(query).map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"))
  return [new RegExp(words.join(" +"), "i"), new RegExp(words.toSorted((a, b) => b.length - a.length).join("|"), "i")]
}

/** Whether each word of a query is in some text. */
export function hasWords(text: string, query: string): boolean {
  const lower = text.toLowerCase()
  return wordsOf(query).every((word) => lower.includes(word))
}

/** Text without the boxes and gaps around it. */
const tidy = (text: string): string => text.replace(/[\s\u2500-\u259f]+/g, " ")

function excerptOf(screen: string, match: RegExpExecArray): Hit["excerpt"] {
  const lead = tidy(screen.slice(0, match.index).split("\n").at(-1) ?? "").trimStart()
  const rest = tidy(screen.slice(match.index + match[0].length).split("\n")[0] ?? "")
  return [
    lead.length > contextLength ? `…${lead.slice(-contextLength)}` : lead,
    match[0],
    rest.length > contextLength ? `${rest.slice(0, contextLength)}…` : rest,
  ]
}

/** The steps that have all of the words: first in the title, then in any name, then as a phrase, then anywhere. */
export function search(steps: ReadonlyArray<FlowStep>, texts: ScreenTexts, query: string): Array<Hit> {
  if (query.trim() === "") return steps.map((step) => ({ step }))
  const [phrase, anyWord] = queryPatterns(query)
  return steps
    .flatMap((step) => {
      const screen = texts[step.address] ?? ""
      const names = [step.title, step.address, step.flow.title, ...step.tags].join(" ")
      if (!hasWords(`${names} ${screen}`, query)) return []
      const whole = phrase.exec(screen)
      const match = whole ?? anyWord.exec(screen)
      const rank = [hasWords(step.title, query), hasWords(names, query), whole !== null, true].indexOf(true)
      return { step, excerpt: match ? excerptOf(screen, match) : undefined, rank }
    })
    .toSorted((a, b) => a.rank - b.rank)
}
