// What the page works out from a trace.
import { type Entry, type Film, frameOf, type Lane, type TimedScreen, type Trace } from "../format.ts"
import { diffFrames, type TextMatch } from "@drive/frame"

export const laneNames: Readonly<Record<Lane, string>> = {
  action: "Actions",
  model: "Model",
  tool: "Tools",
  prompt: "Prompts",
  network: "Network",
  log: "Log",
}

/** A stretch of the run. */
export type TimeRange = readonly [from: number, until: number]

export const spanOf = ({ lengthMs }: Trace, { at, end = lengthMs }: Entry): TimeRange => [at, end]

/** What a TUI showed at a time. Undefined before it drew anything. */
export const shotAt = (film: Film | undefined, time: number): TimedScreen | undefined =>
  film?.shots.findLast(({ at }) => at <= time)

/** The cells whose text differs between the start and the end of a stretch or, if there are none, whose colours do. */
export function changesIn(film: Film | undefined, [from, until]: TimeRange): ReadonlyArray<TextMatch> {
  const [before, after] = [shotAt(film, from), shotAt(film, until)]
  if (film === undefined || before === undefined || after === undefined) return []
  const { kinds, cells } = diffFrames(frameOf(film, before), frameOf(film, after))
  // A dialog dims all that is behind it, which would mark the whole screen.
  return cells.filter(({ kind }) => kind === (kinds.includes("text") ? "text" : "color"))
}

/** The stretches for which some text was on screen. */
export function spansShowing({ lengthMs }: Trace, film: Film | undefined, text: string): Array<TimeRange> {
  if (film === undefined || text === "") return []
  const shows = film.lines.map((spans) =>
    spans
      .map(([part]) => part)
      .join("")
      .includes(text),
  )
  const spans: Array<[number, number]> = []
  for (const [index, { at, lines }] of film.shots.entries()) {
    if (!lines.some((line) => shows[line])) continue
    const [last, until] = [spans.at(-1), film.shots[index + 1]?.at ?? lengthMs]
    if (last?.[1] === at) last[1] = until
    else spans.push([at, until])
  }
  return spans
}

/** Where to start reading: the action that the run failed in, or else its last failure, or else its last action. */
export const firstChoice = ({ entries, error }: Trace): Entry | undefined =>
  entries.findLast((entry) => entry.lane === "action" && entry.error && error?.includes(entry.error)) ??
  entries.findLast((entry) => error !== undefined && entry.lane !== "log" && entry.error !== undefined) ??
  entries.findLast(({ lane }) => lane === "action")
