import type { VNode } from "preact"
import { useMemo } from "preact/hooks"
import { type Entry, type Film, lanes, seconds, type Trace } from "../format.ts"
import { laneNames, type TimeRange, spanOf } from "./run.ts"

/** The width of a track in its own units, and the least that a bar gets. */
const units = 1000
const thinnest = 2

/** Some stretches as one path, so that thousands cost no more to show than one. */
function bars(spans: ReadonlyArray<TimeRange>, lengthMs: number): string {
  const bar = ([from, until]: TimeRange): string => {
    const width = Math.max(((until - from) / lengthMs) * units - 1, thinnest)
    return `M${Math.min((from / lengthMs) * units, units - width).toFixed(1)} 0h${width.toFixed(1)}v1h-${width.toFixed(1)}z`
  }
  return [...new Set(spans.map(bar))].join("")
}

interface Track {
  readonly name: string
  readonly kind: string
  readonly path: string
  readonly failed?: string
}

function tracksOf(trace: Trace, film: Film | undefined): Array<Track> {
  const path = (entries: ReadonlyArray<Entry>): string =>
    bars(
      entries.map((entry) => spanOf(trace, entry)),
      trace.lengthMs,
    )
  const ofLanes = lanes.map((kind) => {
    const entries = trace.entries.filter(({ lane }) => lane === kind)
    return {
      name: laneNames[kind],
      kind,
      path: path(entries),
      failed: path(entries.filter(({ error }) => error !== undefined)),
    }
  })
  const drawn = bars(film?.shots.map(({ at }) => [at, at]) ?? [], trace.lengthMs)
  return [...ofLanes, { name: "Screen", kind: "drawn", path: drawn }].filter((track) => track.path !== "")
}

/** Round times, about six of them. */
function ticks(lengthMs: number): Array<number> {
  const power = 10 ** Math.floor(Math.log10(lengthMs / 6))
  const step = ([1, 2, 5].find((factor) => factor * power * 6 >= lengthMs) ?? 10) * power
  return Array.from({ length: Math.ceil((lengthMs * 0.93) / step) }, (_, index) => index * step)
}

interface TimelineProps {
  readonly trace: Trace
  readonly film: Film | undefined
  readonly time: number
  readonly chosen: Entry | undefined
  /** When the text that is searched for showed. Undefined without a search. */
  readonly showing: ReadonlyArray<TimeRange> | undefined
  readonly onScrub: (time: number) => void
}

/** The whole run, with a track for each kind of entry. Dragging anywhere on it scrubs. */
export function Timeline({ trace, film, time, chosen, showing, onScrub }: TimelineProps): VNode {
  const { lengthMs } = trace
  const fixed = useMemo(() => tracksOf(trace, film), [trace, film])
  const found = useMemo(
    () => showing && { name: "Text shows", kind: "found", path: bars(showing, lengthMs) },
    [showing, lengthMs],
  )
  const tracks: ReadonlyArray<Track> = found ? [...fixed, found] : fixed
  const share = (ms: number): string => `${(ms / lengthMs) * 100}%`
  const [from, until] = chosen ? spanOf(trace, chosen) : []
  return (
    <section class="timeline" aria-label="Time line">
      <div class="names">
        {tracks.map(({ name }) => (
          <span>{name}</span>
        ))}
      </div>
      <div class="tracks">
        {ticks(lengthMs).map((tick) => (
          <span class="tick" style={{ left: share(tick) }}>
            {tick / 1000} s
          </span>
        ))}
        {from !== undefined && until !== undefined && (
          <i class="band" style={{ left: share(from), width: share(until - from) }} />
        )}
        {tracks.map(({ kind, path, failed }) => (
          <svg class={kind} viewBox={`0 0 ${units} 1`} preserveAspectRatio="none" aria-hidden="true">
            <path d={path} />
            <path d={failed} class="failed" />
          </svg>
        ))}
        <i class="head" style={{ left: share(time) }} />
        <input
          type="range"
          aria-label="Time"
          aria-valuetext={seconds(time)}
          max={lengthMs}
          step="any"
          value={time}
          onInput={({ currentTarget }) => onScrub(currentTarget.valueAsNumber)}
        />
      </div>
    </section>
  )
}
