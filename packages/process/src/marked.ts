import { existsSync, readdirSync, readFileSync } from "node:fs"
import * as Effect from "effect/Effect"
import { output } from "./spawn.ts"

interface Running {
  readonly pid: number
  readonly parent: number
  readonly group: number
  /** The `NAME=value` entries that it was started with. */
  readonly environment: ReadonlyArray<string>
}

/** Tells from a process's `NAME=value` entries whether it is one to end. */
export type IsMarked = (environment: ReadonlyArray<string>) => boolean

/** Whether the variable `name` is set to 1. */
export const hasMark =
  (name: string): IsMarked =>
  (environment) =>
    environment.includes(`${name}=1`)

function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8")
  } catch {
    // It has ended, or is another user's.
    return ""
  }
}

const fromProc = Effect.sync((): ReadonlyArray<Running> =>
  readdirSync("/proc").flatMap((pid) => {
    const stat = /^\d+$/.test(pid) ? readProc(pid, "stat") : ""
    const [state, parent, group] = stat.slice(stat.lastIndexOf(")") + 2).split(" ")
    if (stat === "" || state === "Z") return []
    const environment = readProc(pid, "environ").split("\0")
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), environment }]
  }),
)

/** On macOS, `-E` puts the environment after the command. */
const fromPs = output(["ps", "-AEww", "-o", "pid=,ppid=,pgid=,stat=,command="]).pipe(
  Effect.orElseSucceed(() => ""),
  Effect.map((text): ReadonlyArray<Running> =>
    text.split("\n").flatMap((line) => {
      const [pid, parent, group, state = "Z", ...environment] = line.trim().split(/\s+/)
      return state[0] === "Z" ? [] : [{ pid: Number(pid), parent: Number(parent), group: Number(group), environment }]
    }),
  ),
)

/** How long a process has to act on SIGTERM, and then how long SIGKILL may take. */
const graceMs = 500
const killMs = 5000

/** Only a parent hears of a process's end, so the list is read again this often. */
const checkMs = 20

function signal(pid: number, name: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, name)
  } catch {
    return false
  }
}

/**
 * Ends each process whose environment has a mark, and all that descend from one, and waits until they are gone. A mark
 * is inherited, so this finds a process that has left its group and lost its parent. The members of `sparedGroup` stay.
 */
export const endMarked = Effect.fnUntraced(function* (
  isMarked: IsMarked,
  sparedGroup?: number,
): Effect.fn.Return<void> {
  const started = Date.now()
  const told = new Set<number>()
  while (Date.now() - started < graceMs + killMs) {
    const all = (yield* existsSync("/proc/self") ? fromProc : fromPs).filter(({ pid }) => pid !== process.pid)
    const found = new Set(all.filter(({ pid, environment }) => told.has(pid) || isMarked(environment)))
    for (const { pid } of found) for (const each of all) if (each.parent === pid) found.add(each)
    const late = Date.now() - started >= graceMs
    const left = Array.from(found).filter(({ pid, group }) => {
      if (group === sparedGroup) return false
      if (!late && told.has(pid)) return true
      told.add(pid)
      return signal(pid, late ? "SIGKILL" : "SIGTERM")
    })
    if (left.length === 0) return
    yield* Effect.sleep(checkMs)
  }
})
