import {
  cursorShapes,
  type CursorStyle,
  type Decoration,
  type Frame,
  type FrameFile,
  frameFormat,
  type Line,
  maxViewport,
  type Rgba,
  type Span,
  underlineStyles,
} from "./frame.ts"

/** The longest frame file that is read, in UTF-16 code units. */
export const maxFrameFileLength = 64 << 20

/** Room for the longest emoji sequences in every column. */
const maxUnitsPerColumn = 32

/** Text or data that is not a frame. A plain error, since this package runs without Effect. */
export class FrameFormatError extends Error {
  override readonly name = "FrameFormatError"
  readonly _tag = "FrameFormatError"
}

function refuse(path: string, expected: string, value: unknown): never {
  const found = value === undefined ? "missing" : JSON.stringify(value).slice(0, 60)
  throw new FrameFormatError(`${path} must be ${expected}, but is ${found}.`)
}

const record = (value: unknown, path: string): Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value)
    ? (value as Record<string, unknown>)
    : refuse(path, "an object", value)

const list = (value: unknown, path: string, min: number, max: number): Array<unknown> =>
  Array.isArray(value) && value.length >= min && value.length <= max
    ? value
    : refuse(path, `a list of ${min === max ? min : `at most ${max}`} items`, value)

const integer = (value: unknown, path: string, min: number, max: number): number =>
  typeof value === "number" && Number.isInteger(value) && value >= min && value <= max
    ? value
    : refuse(path, `a whole number from ${min} to ${max}`, value)

function color(value: unknown, path: string): Rgba {
  const levels = list(value, path, 4, 4)
  const level = (index: number): number => integer(levels[index], `${path}[${index}]`, 0, 255)
  return [level(0), level(1), level(2), level(3)]
}

const flag = (value: unknown, path: string): boolean =>
  typeof value === "boolean" ? value : refuse(path, "true or false", value)

const oneOf = <Name extends string>(value: unknown, path: string, names: ReadonlyArray<Name>): Name =>
  names.find((name) => name === value) ?? refuse(path, `one of ${names.join(", ")}`, value)

function decorationOf(value: unknown, path: string): Decoration {
  const data = record(value, path)
  return {
    ...(data.underline !== undefined && { underline: oneOf(data.underline, `${path}.underline`, underlineStyles) }),
    ...(data.color !== undefined && { color: color(data.color, `${path}.color`) }),
    ...(data.overline !== undefined && { overline: flag(data.overline, `${path}.overline`) }),
  }
}

function cursorStyleOf(value: unknown): CursorStyle {
  const data = record(value, "cursorStyle")
  return {
    shape: oneOf(data.shape, "cursorStyle.shape", cursorShapes),
    ...(data.color !== undefined && { color: color(data.color, "cursorStyle.color") }),
  }
}

function span(value: unknown, path: string, room: number): Span {
  const { text, fg, bg, attributes, width, decoration } = record(value, path)
  const columns = integer(width, `${path}.width`, 0, room)
  const maxUnits = Math.max(columns, 8) * maxUnitsPerColumn
  if (typeof text !== "string" || text.length > maxUnits) {
    return refuse(`${path}.text`, `a string of at most ${maxUnits} characters`, text)
  }
  return {
    text,
    fg: color(fg, `${path}.fg`),
    bg: color(bg, `${path}.bg`),
    attributes: integer(attributes, `${path}.attributes`, 0, 2 ** 32 - 1),
    width: columns,
    ...(decoration !== undefined && { decoration: decorationOf(decoration, `${path}.decoration`) }),
  }
}

function line(value: unknown, path: string, cols: number): Line {
  let room = cols
  const spans = list(record(value, path).spans, `${path}.spans`, 0, 2 * cols).map((item, index) => {
    const decoded = span(item, `${path}.spans[${index}]`, room)
    room -= decoded.width
    return decoded
  })
  return { spans }
}

/** Checks parsed JSON, and throws a `FrameFormatError` that names the first wrong field. `format` may be absent. */
export function decodeFrame(value: unknown): FrameFile {
  const data = record(value, "A frame")
  if ((data.format ?? frameFormat) !== frameFormat) refuse("format", `"${frameFormat}"`, data.format)
  const cols = integer(data.cols, "cols", 1, maxViewport.cols)
  const rows = integer(data.rows, "rows", 1, maxViewport.rows)
  const [x, y] = list(data.cursor, "cursor", 2, 2)
  const { cursorVisible, cursorStyle } = data
  return {
    format: frameFormat,
    cols,
    rows,
    cursor: [integer(x, "cursor[0]", 0, cols), integer(y, "cursor[1]", 0, rows)],
    ...(cursorVisible !== undefined && { cursorVisible: flag(cursorVisible, "cursorVisible") }),
    ...(cursorStyle !== undefined && { cursorStyle: cursorStyleOf(cursorStyle) }),
    lines: list(data.lines, "lines", 0, rows).map((item, index) => line(item, `lines[${index}]`, cols)),
  }
}

/** A string, which is kept, or a byte order mark, a comment or a trailing comma, which hand-edited files have. */
const stringOrExtra = /("[^"\\\n]*(?:\\.[^"\\\n]*)*"?)|^\ufeff|\/\/.*|\/\*[^]*?(?:\*\/|$)/g
const stringOrLastComma = /("[^"\\\n]*(?:\\.[^"\\\n]*)*"?)|,(?=\s*[\]}])/g

/** `JSON.parse` that also takes a byte order mark, comments and trailing commas. Error positions stay true. */
export function parseLooseJson(text: string): unknown {
  const blank = (match: string, string?: string): string => string ?? match.replace(/[^\n]/g, " ")
  try {
    return JSON.parse(text)
  } catch {
    return JSON.parse(text.replace(stringOrExtra, blank).replace(stringOrLastComma, blank))
  }
}

/** The same for the whole of a file. Its error is one line, with the number of the line at fault where that is known. */
export function parseJsonFile(text: string): unknown {
  try {
    return parseLooseJson(text)
  } catch (cause) {
    const message = (cause as Error).message.replace(/\p{Cc}+/gu, " ")
    const position = /position (\d+)/.exec(message)?.[1]
    const where = position === undefined ? "" : ` at line ${text.slice(0, Number(position)).split("\n").length}`
    throw new FrameFormatError(`Invalid JSON${where}: ${message}.`, { cause })
  }
}

/** Reads the text of a frame file. Throws a `FrameFormatError` that says what is wrong, and where. */
export function parseFrameFile(text: string): FrameFile {
  if (text.length > maxFrameFileLength) {
    throw new FrameFormatError(`A frame file holds at most ${maxFrameFileLength >> 20} MB.`)
  }
  return decodeFrame(parseJsonFile(text))
}

const rowKeys = ["spans", "text", "fg", "bg", "attributes", "width", "decoration", "underline", "color", "overline"]

/** The text of a frame file: keys in a fixed order and a row a line, so that equal frames give equal bytes. */
export function serializeFrame({ cols, rows, cursor, cursorVisible, cursorStyle: style, lines }: Frame): string {
  const cursorStyle = style && { shape: style.shape, color: style.color }
  const head = JSON.stringify({ format: frameFormat, cols, rows, cursor, cursorVisible, cursorStyle }).slice(0, -1)
  const body = lines.map((row) => JSON.stringify(row, rowKeys))
  return `${head},"lines":[\n${body.join(",\n")}\n]}\n`
}
