import { type CaptureObserver, partName, type Play, plural } from "@drive/capture"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { bar } from "../progress-bar.ts"

/** How far some flows have come. On a terminal it is a bar on standard error, which names those that are running. */
export class FlowProgress {
  total = 0
  done = 0
  private readonly running: Array<string> = []

  /** One whose bar is cleared at the end of the scope. */
  static readonly open: Effect.Effect<FlowProgress, never, Scope.Scope> = Effect.acquireRelease(
    Effect.sync(() => new FlowProgress()),
    (progress) => Effect.sync(() => progress.clear()),
  )

  start(flow: string): void {
    this.running.push(flow)
    this.draw()
  }

  end(flow: string): void {
    this.running.splice(this.running.indexOf(flow), 1)
    this.done++
    this.draw()
  }

  /** Prints a line above the bar. */
  print(line: string, stream: NodeJS.WriteStream = process.stderr): void {
    this.clear()
    stream.write(`${line}\n`)
    this.draw()
  }

  private clear(): void {
    if (process.stderr.isTTY) process.stderr.write("\r\x1b[K")
  }

  /** The cursor is left at the start of the row, so that another line which is printed meanwhile replaces the bar. */
  private draw(): void {
    const { done, total, running } = this
    this.clear()
    const status = `${bar(done / total)} ${done}/${total} ${running.join(" ")}`
    if (process.stderr.isTTY && done < total) process.stderr.write(`${status.slice(0, process.stderr.columns - 1)}\r`)
  }
}

/** Tells standard error of each flow of a capture as it ends. */
export const captureProgress: Effect.Effect<CaptureObserver, never, Scope.Scope> = Effect.map(
  FlowProgress.open,
  (progress) => {
    const startedAt = new Map<Play, number>()
    return {
      planned: (plays) => void (progress.total = plays.length),
      started: (play) => {
        startedAt.set(play, performance.now())
        progress.start(partName(play.flow))
      },
      ended: (play, { states, error }) => {
        const { flow, source, theme } = play
        const seconds = ((performance.now() - (startedAt.get(play) ?? 0)) / 1000).toFixed(1)
        const outcome = error ? `failed before ${error.state ?? "its end"}` : plural(states.length, "state")
        const mark = error || states.some(({ unexpected }) => unexpected) ? "✗" : "✓"
        progress.end(partName(flow))
        progress.print(
          `${mark} ${progress.done}/${progress.total} ${partName(flow)} on ${source.label} in ${theme.name}: ${outcome}, ${seconds} s`,
        )
      },
    }
  },
)
