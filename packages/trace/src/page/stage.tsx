import { findText } from "@drive/frame"
import type { ComponentChildren, VNode } from "preact"
import { useMemo, useState } from "preact/hooks"
import { type Film, frameOf } from "../format.ts"
import { changesIn, shotAt, type TimeRange } from "./run.ts"
import { Screen } from "./screen.tsx"

interface StageProps {
  readonly film: Film | undefined
  readonly time: number
  /** That of the chosen entry. */
  readonly span: TimeRange | undefined
  readonly query: string
  readonly onTime: (time: number) => void
  /** More controls. */
  readonly children: ComponentChildren
}

/** The screen at a moment, and what the chosen entry changed on it. */
export function Stage({ film, time, span, query, onTime, children }: StageProps): VNode {
  const [marking, setMarking] = useState(true)
  const [from, until] = span ?? [NaN, NaN]
  const shot = shotAt(film, time)
  const frame = useMemo(() => film && shot && frameOf(film, shot), [film, shot])
  const atEdge = time === from || time === until
  const changed = useMemo(
    () => (marking && atEdge ? changesIn(film, [from, until]) : []),
    [film, from, until, marking, atEdge],
  )
  return (
    <section class="stage" aria-label="Screen">
      <div class="controls">
        <span class="group">
          <button disabled={!span} aria-pressed={time === from && from !== until} onClick={() => onTime(from)}>
            Before
          </button>
          <button disabled={!span} aria-pressed={time === until} onClick={() => onTime(until)}>
            After
          </button>
        </span>
        <label>
          <input type="checkbox" checked={marking} onChange={() => setMarking(!marking)} /> Mark changes
        </label>
        {children}
      </div>
      <div class="glass">
        {frame ? (
          <Screen frame={frame} changed={changed} found={query ? findText(frame, query) : []} />
        ) : (
          <p>No screen at this moment.</p>
        )}
      </div>
    </section>
  )
}
