import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

/** Work that is done sooner shows no bar at all. */
const patienceMs = 500
const barCells = 24

/** A fraction as a bar. */
export const bar = (fraction: number): string => "█".repeat(Math.round(fraction * barCells)).padEnd(barCells, "░")

/** Gives a function that shows a fraction on standard error: as a bar on a terminal, and elsewhere by the tenth. */
export const progressBar = Effect.fnUntraced(function* (
  label: string,
): Effect.fn.Return<(fraction: number) => void, never, Scope.Scope> {
  const { stderr } = process
  const started = performance.now()
  let shown = 0
  yield* Effect.addFinalizer(() => Effect.sync(() => shown > 0 && stderr.isTTY && stderr.write("\r\x1b[K")))
  return (fraction) => {
    const percent = stderr.isTTY ? Math.floor(fraction * 100) : Math.floor(fraction * 10) * 10
    if (percent <= shown || performance.now() - started < patienceMs) return
    shown = percent
    stderr.write(
      stderr.isTTY
        ? `\r${bar(fraction)} ${`${percent}% ${label}`.slice(0, Math.max(4, stderr.columns - barCells - 2))}`
        : `${label}: ${percent}%\n`,
    )
  }
})
