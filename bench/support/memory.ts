import { readdirSync, readFileSync } from "node:fs"

/** The peak resident sizes of a process and its descendants, summed, in MB. Linux only. */
export function peakMegabytes(pid: string): number {
  try {
    const own = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024
    return readdirSync(`/proc/${pid}/task`)
      .flatMap((thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [])
      .reduce((sum, child) => sum + peakMegabytes(child), own)
  } catch {
    return 0
  }
}
