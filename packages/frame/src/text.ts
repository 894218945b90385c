import type { Frame, Line } from "./frame.ts"

/** The characters of a row, trailing blanks included. */
export const lineText = (line: Line): string => line.spans.map((span) => span.text).join("")

/** The screen as plain text: one line a row, without trailing blanks. */
export const frameText = (frame: Frame): string => frame.lines.map((line) => lineText(line).trimEnd()).join("\n")

/** Whether the text of a screen holds a string, or a match of a pattern. A pattern's `lastIndex` plays no part. */
export const hasText = (text: string, sought: string | RegExp): boolean =>
  typeof sought === "string" ? text.includes(sought) : text.search(sought) >= 0
