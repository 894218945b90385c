import type { Frame, Line } from "./frame.ts"

/** The characters of a row, trailing blanks included. */
export const lineText = (line: Line): string => line.spans.map((span) => span.text).join("")

/** The screen as plain text: one line a row, without trailing blanks. */
export const frameText = (frame: Frame): string => frame.lines.map((line) => lineText(line).trimEnd()).join("\n")
