import { maxViewport, type Viewport } from "@drive/frame"

/** What happened at one moment of a recording. The first event of each is a `resize` at 0. */
export type RecordingEvent = { readonly atMs: number } & (
  | { readonly type: "output"; readonly data: Uint8Array }
  | ({ readonly type: "resize" } & Viewport)
  | { readonly type: "mark"; readonly label: string }
)

/** What a header tells: the first size, and how to read the other lines. */
export interface RecordingFormat {
  readonly viewport: Viewport
  readonly decode: (record: unknown) => RecordingEvent
}

function refuse(name: string, expected: string, value: unknown): never {
  const found = value === undefined ? "missing" : JSON.stringify(value).slice(0, 60)
  throw new Error(`${name} must be ${expected}, but is ${found}.`)
}

const fields = (value: unknown): Record<string, unknown> => Object(value) as Record<string, unknown>

const text = (value: unknown, name: string): string =>
  typeof value === "string" ? value : refuse(name, "a string", value)

const time = (value: unknown, name: string): number =>
  typeof value === "number" && value >= 0 && value < Infinity ? value : refuse(name, "a number from 0 up", value)

const count = (value: unknown, name: string, max: number): number =>
  typeof value === "number" && Number.isInteger(value) && value >= 1 && value <= max
    ? value
    : refuse(name, `a whole number from 1 to ${max}`, value)

const viewportOf = (cols: unknown, rows: unknown): Viewport => ({
  cols: count(cols, "the number of columns", maxViewport.cols),
  rows: count(rows, "the number of rows", maxViewport.rows),
})

function base64(value: unknown): Uint8Array {
  const encoded = text(value, "data")
  return /^[\w+/-]*={0,2}$/.test(encoded) ? Buffer.from(encoded, "base64") : refuse("data", "base64", value)
}

function timelineEvent(record: unknown): RecordingEvent {
  const { type, at_ms, data, cols, rows, label } = fields(record)
  if (type === "output") return { type, atMs: time(at_ms, "at_ms"), data: base64(data) }
  if (type === "resize") return { type, atMs: time(at_ms, "at_ms"), ...viewportOf(cols, rows) }
  if (type === "mark") return { type, atMs: time(at_ms, "at_ms"), label: text(label, "label") }
  return refuse("type", `"output", "resize" or "mark"`, type)
}

function asciicastEvent(record: unknown): RecordingEvent {
  if (!Array.isArray(record)) return refuse("an event", "[time, code, data]", record)
  const atMs = Math.round(time(record[0], "the time") * 1e6) / 1e3
  const code = text(record[1], "the code")
  if (code === "o") return { type: "output", atMs, data: Buffer.from(text(record[2], "the data")) }
  if (code === "m") return { type: "mark", atMs, label: text(record[2], "the label") }
  // Typed input and other events do not show, but they take time.
  if (code !== "r") return { type: "output", atMs, data: new Uint8Array() }
  const size = /^(\d+)x(\d+)$/.exec(text(record[2], "the size")) ?? refuse("the size", "like 80x24", record[2])
  return { type: "resize", atMs, ...viewportOf(Number(size[1]), Number(size[2])) }
}

/** Tells a timeline from an asciicast by its first record. Throws for anything else. */
export function recordingFormat(header: unknown): RecordingFormat {
  const { type, version, encoding, cols, rows, width, height } = fields(header)
  if (type === "header") {
    if (version !== 1) refuse("the timeline's version", "1", version)
    if (encoding !== "base64") refuse("encoding", `"base64"`, encoding)
    return { viewport: viewportOf(cols, rows), decode: timelineEvent }
  }
  if (version === 2) return { viewport: viewportOf(width, height), decode: asciicastEvent }
  if (version === 1 || version === 3) {
    throw new Error(`this is asciicast v${version}. Convert it with: asciinema convert -f asciicast-v2 IN OUT`)
  }
  throw new Error("this is not the header of a timeline or of an asciicast v2 file.")
}
