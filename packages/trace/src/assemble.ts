import { filmOf, sinceOrigin, Table } from "./film.ts"
import { type Detail, type Entry, type Excerpt, type Trace, traceFormat } from "./format.ts"
import { logEntries } from "./log.ts"
import { ownPlaces, shortPath, sourceOf } from "./places.ts"
import { clip, type Noted, type TraceRecorder } from "./recorder.ts"
import { requestChange } from "./request-change.ts"
import { hiding } from "./secrets.ts"

/** A request to the model. */
interface Request {
  readonly index: number
  readonly kind: string
  readonly sessionID?: string | undefined
  readonly body: Readonly<Record<string, unknown>>
}

/** What a trace needs beside what was recorded. */
export interface RunFacts {
  readonly opencode: string
  readonly requests: ReadonlyArray<Request>
  /** The text of OpenCode's log. */
  readonly log: string
  readonly secrets: ReadonlyArray<string>
  readonly error?: string | undefined
}

const longestChange = 200_000
const contextLines = 4

/** For each request, what is new since the last of its kind in its session, or else in any. */
function requestChanges(requests: ReadonlyArray<Request>): Map<number | undefined, Detail> {
  const latest = new Map<string, Request>()
  const changes = requests.map((request): [number, Detail] => {
    const { index, kind, sessionID, body } = request
    const inSession = `${kind} ${sessionID}`
    const last = latest.get(inSession) ?? latest.get(kind)
    latest.set(inSession, request).set(kind, request)
    const text = clip(requestChange(last?.body ?? {}, body), longestChange) || "Nothing changed."
    return [index, { label: last ? `Changed since request ${last.index}` : "Request", text, patch: true }]
  })
  return new Map(changes)
}

/** Gives the number of the excerpt for the user's line in a stack. */
function excerptFinder(excerpts: Table<Excerpt>): (stack: string | undefined) => number | undefined {
  const sources = new Map<string, ReadonlyArray<string>>()
  return (stack) => {
    const [place] = ownPlaces(stack)
    if (place === undefined) return undefined
    const { file, line } = place
    const source = sources.get(file) ?? sourceOf(file).split(/\r?\n/)
    sources.set(file, source)
    const firstLine = Math.max(1, line - contextLines)
    const lines = source.slice(firstLine - 1, line + contextLines).map((text) => clip(text, 300))
    const indent = Math.min(...lines.map((text) => text.search(/\S/)).filter((column) => column >= 0))
    return excerpts.add(
      { file: shortPath(file), line, firstLine, lines: lines.map((text) => text.slice(indent)) },
      `${file}:${line}`,
    )
  }
}

/** The trace of a run so far, with no secret in it. */
export function assembleTrace(recorder: TraceRecorder, facts: RunFacts): Trace {
  const { origin, startedAt, tapes, droppedUntil } = recorder
  const lengthMs = sinceOrigin(performance.now(), origin)
  const excerpts = new Table<Excerpt>()
  const excerptOf = excerptFinder(excerpts)
  const changes = requestChanges(facts.requests)
  const entryOf = ({ site, request, details, at, end, ...same }: Noted): Entry => ({
    ...same,
    at: sinceOrigin(at, origin),
    end: end && sinceOrigin(end, origin),
    excerpt: excerptOf(site?.stack),
    details: [...Array.from(details, ([label, text]) => ({ label, text })), changes.get(request) ?? []].flat(),
  })
  const noted = [...recorder.entries]
  const marks = noted.flatMap(({ at, end = at }) => [at, end]).toSorted((a, b) => a - b)
  const cuts = [
    droppedUntil ?? [],
    ...[...tapes.values()].map(({ cut, reels }) => (cut && reels[0]?.events[0]?.at) || []),
  ].flat()
  const trace: Trace = {
    format: traceFormat,
    opencode: facts.opencode,
    startedAt: startedAt.toISOString(),
    lengthMs,
    error: facts.error,
    wholeFrom: cuts.length === 0 ? undefined : sinceOrigin(Math.max(...cuts), origin),
    entries: [...noted.map(entryOf), ...logEntries(facts.log, startedAt)].toSorted((a, b) => a.at - b.at),
    excerpts: excerpts.values,
    films: Array.from(tapes, ([tui, tape]) => filmOf(tui, tape, origin, marks)),
  }
  const hide = hiding(facts.secrets)
  const isText = (key: string, value: unknown): value is string =>
    typeof value === "string" && key !== "format" && key !== "lane"
  return JSON.parse(JSON.stringify(trace, (key, value: unknown) => (isText(key, value) ? hide(value) : value))) as Trace
}
