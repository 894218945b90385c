import { parseLooseJson } from "@drive/frame"
import { FileSystemError, messageOf } from "@drive/process"
import { type FileLine, fileLines, maxLineLength } from "./file-lines.ts"
import { type RecordingEvent, type RecordingFormat, recordingFormat, type RecordingNote } from "./recording-formats.ts"

export type { RecordingEvent, RecordingNote }

const noRecord = /^\s*(?:$|#|\/\/)/

/** An asciicast of version 1 is one JSON document, which may be spread over many lines. It counts as one. */
function* joinDocument(lines: Generator<FileLine, void>): Generator<FileLine, void> {
  let begun = false
  for (const line of lines) {
    const opens = !begun && /^\s*\{[^}]*$/.test(line.text)
    begun ||= !noRecord.test(line.text)
    if (!opens) {
      yield line
      continue
    }
    let { text } = line
    for (const next of lines) {
      text += `\n${next.text}`
      if (text.length > maxLineLength) throw new Error(`an asciicast v1 holds at most ${maxLineLength >> 20} MB.`)
    }
    yield { ...line, text }
  }
}

function* decodeLines(lines: Iterable<FileLine>): Generator<RecordingEvent, void> {
  let format: RecordingFormat | undefined
  let latest = 0
  const decode = (record: unknown): ReadonlyArray<RecordingEvent> => {
    if (format !== undefined) return [format.decode(record)]
    format = recordingFormat(record)
    return format.opening
  }
  for (const { number, text, ended } of lines) {
    if (noRecord.test(text)) continue
    let events: ReadonlyArray<RecordingEvent>
    try {
      events = decode(parseLooseJson(text))
    } catch (cause) {
      if (!(cause instanceof SyntaxError)) throw new Error(`line ${number}: ${messageOf(cause)}`, { cause })
      if (!ended && format !== undefined) return
      throw new Error(`line ${number} is not JSON: ${cause.message.replace(/\p{Cc}/gu, "\ufffd")}`, { cause })
    }
    for (const event of events) yield { ...event, atMs: (latest = Math.max(latest, event.atMs)) }
  }
  if (format === undefined) throw new Error("it is empty.")
}

/**
 * The events of a timeline or an asciicast, read as they are asked for. Time never runs backward, and a last
 * line that a killed writer tore is left out. Throws a `FileSystemError` that gives the line and the cause.
 */
export function* readRecording(path: string): Generator<RecordingEvent, void> {
  try {
    yield* decodeLines(joinDocument(fileLines(path)))
  } catch (cause) {
    throw new FileSystemError({ message: `Could not read ${path}: ${messageOf(cause)}`, path, cause })
  }
}
