import type { CaptureObserver, Play } from "@drive/capture"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { bar } from "../progress-bar.ts"

const nameOf = ({ flow, source, themes }: Play): string =>
  `${flow.id} on ${source.label} in ${themes.map(({ name }) => name).join(", ")}`

/** Tells standard error of each flow as it ends. On a terminal, a bar below that names those still running. */
export const captureProgress: Effect.Effect<CaptureObserver, never, Scope.Scope> = Effect.gen(function* () {
  const { stderr } = process
  const running = new Map<Play, number>()
  const clear = stderr.isTTY ? "\r\x1b[K" : ""
  let [done, total] = [0, 0]
  const draw = (line = ""): void => {
    const status = `${bar(done / total)} ${done}/${total} ${Array.from(running.keys(), ({ flow }) => flow.id).join(" ")}`
    stderr.write(clear + line + (stderr.isTTY && done < total ? status.slice(0, stderr.columns - 1) : ""))
  }
  yield* Effect.addFinalizer(() => Effect.sync(() => stderr.write(clear)))
  return {
    planned: (plays) => void (total = plays.length),
    started: (play) => {
      running.set(play, performance.now())
      draw()
    },
    ended: (play, { states, error }) => {
      const seconds = ((performance.now() - (running.get(play) ?? 0)) / 1000).toFixed(1)
      const outcome = error
        ? `failed before ${error.state ?? "its end"}`
        : `${states.length} ${states.length === 1 ? "state" : "states"}`
      running.delete(play)
      draw(`${error ? "✗" : "✓"} ${++done}/${total} ${nameOf(play)}: ${outcome}, ${seconds} s\n`)
    },
  }
})
