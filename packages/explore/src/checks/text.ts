import { type FailedCheck, named } from "../failed-check.ts"

/** What JavaScript makes of a value that is missing or no text, and a line of a stack trace. */
const debris =
  /(?<![a-z])undefined|NaN(?![A-Z]?[a-z]{3})|\[object [A-Z]\w*\]|\bat (?:\S+ \()?(?:file:\/\/)?\/\S*:\d+:\d+/g

/** The signs of a bug among some text. */
export const debrisIn = (text: string): Array<string> => Array.from(text.matchAll(debris), ([found]) => found)

/** Such signs on a screen, but for those that were `supplied` to OpenCode. Each is known by the words before it. */
export function strayText(screen: string, supplied: ReadonlySet<string>): Array<FailedCheck> {
  const phrases = screen.split(/\n| {2,}|[│┃]/).map((phrase) => phrase.trim())
  const faults = phrases.flatMap((phrase) => {
    const found = [...phrase.matchAll(debris)].find(([text]) => !supplied.has(text))
    if (found === undefined) return []
    if (found[0].startsWith("at ")) return [named("text", "stack trace", `The screen shows a stack trace: ${phrase}`)]
    const before = phrase.slice(0, found.index).match(/\p{L}{2,}/gu) ?? []
    const beside = before.at(-1) ?? /\p{L}{2,}/u.exec(phrase.slice(found.index + found[0].length))?.[0] ?? ""
    return [named("text", `${beside} ${found[0]}`, `The screen shows "${found[0]}" in: ${phrase}`)]
  })
  return [...new Map(faults.toReversed().map((fault) => [fault.key, fault])).values()].toReversed()
}

/** The fault on OpenCode's crash screen, if some texts are those of that screen. */
export function crashShown(texts: ReadonlyArray<string>): FailedCheck | undefined {
  const lines = texts.map((text) => text.replace(/[─-╿]/g, "").trim()).filter((line) => line !== "")
  const at = lines.findIndex((line) => /^opencode crashed$/i.test(line))
  const why =
    lines
      .slice(at + 1)
      .find((line) => !/^(An unexpected error|Error$)/.test(line))
      ?.split("\n")[0] ?? ""
  return at < 0 ? undefined : named("crash", why.slice(0, 40), `The TUI crashed: ${why}`)
}
