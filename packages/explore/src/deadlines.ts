import { readFileSync } from "node:fs"
import * as Effect from "effect/Effect"

/** How long to wait before something counts as wrong. */
export interface Deadlines {
  /** For a check to come true. */
  readonly checkMs: number
  /** For any answer. */
  readonly answerMs: number
  /** How much work a process may do before it answers. A busy machine does not change this. */
  readonly answerCpuMs: number
}

/**
 * A walk only raises a suspicion, so it can be `hasty`. The replay that makes a finding of it is not. How long the
 * instance took to start shows how slow the machine is just now.
 */
export function deadlinesFor(bootMs: number, hasty: boolean): Deadlines {
  const checkMs = hasty ? Math.max(1500, bootMs) : Math.max(8000, 4 * bootMs)
  return { checkMs, answerMs: 3 * checkMs, answerCpuMs: hasty ? 1500 : 8000 }
}

/** The processor time of a process's main thread, where the system tells it. */
function cpuMs(pid: number): number {
  try {
    const [user, system] =
      readFileSync(`/proc/${pid}/task/${pid}/stat`, "utf8").split(") ")[1]?.split(" ").slice(11) ?? []
    return (Number(user) + Number(system)) * 10
  } catch {
    return 0
  }
}

const tickMs = 250

/** Ends when an answer is overdue. Time is counted in ticks, so none passes while this process is held up too. */
export const overdue = Effect.fnUntraced(function* ({ answerMs, answerCpuMs }: Deadlines, pid?: number) {
  const worked = (): number => (pid === undefined ? 0 : cpuMs(pid))
  yield* Effect.sleep(tickMs)
  const before = worked()
  for (let ms = tickMs; ms < answerMs && worked() - before < answerCpuMs; ms += tickMs) yield* Effect.sleep(tickMs)
})
