import { Attribute, type Line, type Span } from "@drive/frame"
import type { IBufferCell, IBufferLine } from "@xterm/headless"
import { defaultBackground, defaultForeground, fromHex, indexedColor } from "./palette.ts"

const foreground = (cell: IBufferCell): number =>
  cell.isFgRGB() ? cell.getFgColor() : cell.isFgPalette() ? indexedColor(cell.getFgColor()) : defaultForeground

const background = (cell: IBufferCell): number =>
  cell.isBgRGB() ? cell.getBgColor() : cell.isBgPalette() ? indexedColor(cell.getBgColor()) : defaultBackground

const attributesOf = (cell: IBufferCell): number =>
  (cell.isBold() && Attribute.bold) |
  (cell.isDim() && Attribute.dim) |
  (cell.isItalic() && Attribute.italic) |
  (cell.isUnderline() && Attribute.underline) |
  (cell.isBlink() && Attribute.blink) |
  (cell.isInverse() && Attribute.inverse) |
  (cell.isInvisible() && Attribute.hidden) |
  (cell.isStrikethrough() && Attribute.strikethrough)

/**
 * One row as spans. The graphemes of a span are all equally wide, and one of several code units stands alone, so
 * that a reader finds each one's column without a width table.
 */
export function readLine(row: IBufferLine | undefined, cols: number, cell: IBufferCell): Line {
  const spans: Array<{ -readonly [Key in keyof Span]: Span[Key] }> = []
  let lastFg = -1
  let lastBg = -1
  let lastWidth = 0
  for (let x = 0; x < cols && row?.getCell(x, cell) !== undefined;) {
    const text = cell.getChars() || " "
    const width = Math.min(cell.getWidth() || 1, cols - x)
    const fg = foreground(cell)
    const bg = background(cell)
    const attributes = attributesOf(cell)
    const last = spans[spans.length - 1]
    if (last?.attributes === attributes && fg === lastFg && bg === lastBg && width === lastWidth && text.length === 1) {
      last.text += text
      last.width += width
    } else {
      spans.push({ text, fg: fromHex(fg), bg: fromHex(bg), attributes, width })
      lastFg = fg
      lastBg = bg
      lastWidth = text.length === 1 ? width : 0
    }
    x += width
  }
  return { spans }
}
