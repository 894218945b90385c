import type { Frame, Style } from "@drive/frame"
import { Emulator } from "@drive/terminal"
import type { Film, TimedScreen } from "./format.ts"
import type { Reel, Tape } from "./tape.ts"

/** One state of the screen, and how long it lasted. `screen` holds only until the next is asked for. */
export interface Moment {
  readonly screen: Emulator
  readonly from: number
  /** Infinity for the last of a reel. */
  readonly until: number
}

/** Plays a reel, and stops at each state that the screen was in. */
export function* replay({ size, events }: Reel): Generator<Moment> {
  const screen = new Emulator(size)
  for (const [index, event] of events.entries()) {
    if ("size" in event) screen.resize(event.size)
    else if ("colors" in event) screen.recolor(event.colors)
    else if (!screen.write(event.data)) continue
    yield { screen, from: event.at, until: events[index + 1]?.at ?? Infinity }
  }
  screen.dispose()
}

/** Numbers values, giving equal ones the same number. */
export class Table<A> {
  readonly values: Array<A> = []
  private readonly numbers = new Map<string, number>()

  add(value: A, key: string = JSON.stringify(value)): number {
    const number = this.numbers.get(key) ?? this.values.push(value) - 1
    this.numbers.set(key, number)
    return number
  }
}

/** Reading a screen takes about a millisecond. Past this many, those that follow closely on another are left out. */
const mostShots = 4000

/** The screens of a tape, timed from `origin`. The one that showed at each of the sorted `marks` is never left out. */
export function filmOf(tui: string, { reels }: Tape, origin: number, marks: ReadonlyArray<number>): Film {
  const styles = new Table<Style>()
  const lines = new Table<Film["lines"][number]>()
  const shots: Array<TimedScreen> = []
  const add = ({ cols, cursor, cursorVisible, cursorStyle, lines: rows }: Frame, at: number): void => {
    const ids = rows.map(({ spans }) =>
      lines.add(spans.map(({ text, width, ...style }) => [text, styles.add(style), width] as const)),
    )
    const shot = { cols, ...(cursorVisible && { cursor, cursorStyle }), lines: ids }
    const { at: _, ...last } = shots.at(-1) ?? { at }
    if (JSON.stringify(last) !== JSON.stringify(shot)) shots.push({ at: sinceOrigin(at, origin), ...shot })
  }
  const stride = Math.ceil(reels.reduce((sum, { events }) => sum + events.length, 0) / mostShots)
  let mark = 0
  let passed = 0
  for (const reel of reels)
    for (const { screen, from, until } of replay(reel)) {
      while ((marks[mark] ?? Infinity) < from) mark++
      const needed = (marks[mark] ?? Infinity) <= until || until - from > 100
      if (needed || ++passed % stride === 0) add(screen.frame(), from)
    }
  return { tui, styles: styles.values, lines: lines.values, shots }
}

/** A time by `performance.now()` as a trace has it. Hundredths of a millisecond keep a screen before what it woke. */
export const sinceOrigin = (time: number, origin: number): number => Math.round((time - origin) * 100) / 100
