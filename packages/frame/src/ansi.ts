import type { Style } from "./cells.ts"
import { shownColors } from "./colors.ts"
import { Attribute, type Frame, type Line } from "./frame.ts"
import { spanGraphemes } from "./graphemes.ts"

const codes = [
  [Attribute.bold, 1],
  [Attribute.dim, 2],
  [Attribute.italic, 3],
  [Attribute.underline, 4],
  [Attribute.blink, 5],
  [Attribute.inverse, 7],
  [Attribute.hidden, 8],
  [Attribute.strikethrough, 9],
] as const

/** ASCII, box drawing and blocks: every terminal gives each one column. */
const sureWidth = /^[ -~\u2500-\u259f]$/

function sgr(style: Style): string {
  const { fg, bg } = shownColors({ ...style, attributes: 0 })
  const set = codes.map(([bit, code]) => (style.attributes & bit ? `;${code}` : "")).join("")
  return `\x1b[0${set};38;2;${fg.slice(0, 3).join(";")};48;2;${bg.slice(0, 3).join(";")}m`
}

/**
 * Text that draws a row from the first column of a real terminal, cut at `cols`. Control characters become U+FFFD.
 * The column is set again after any grapheme that a terminal might measure differently.
 */
export function lineToAnsi(line: Line, cols = Infinity): string {
  let ansi = ""
  let x = 0
  let sure = true
  for (const span of line.spans) {
    if (x < cols) ansi += sgr(span)
    for (const { text, width } of spanGraphemes(span)) {
      if (x >= cols) break
      if (!sure) ansi += `\x1b[${x + 1}G`
      ansi += x + width > cols ? " " : text.replace(/\p{Cc}+/gu, "\ufffd")
      sure = width === 1 && sureWidth.test(text)
      x += width
    }
  }
  return `${ansi}\x1b[0m`
}

/** Text that clears a terminal and draws the frame and its cursor. */
export function frameToAnsi({ lines, cols, cursor, cursorVisible }: Frame): string {
  const rows = lines.map((line, y) => `\x1b[${y + 1}H${lineToAnsi(line, cols)}`).join("")
  return `\x1b[0m\x1b[2J${rows}\x1b[${cursor[1] + 1};${cursor[0] + 1}H\x1b[?25${cursorVisible === true ? "h" : "l"}`
}
