import { execFileSync } from "node:child_process"
import { expect } from "vitest"

/** Every process that has not ended, zombies left out. */
function table() {
  const lines = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" }).trim().split("\n")
  return lines
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith("Z"))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }))
}

/** A process and all its descendants. */
export function family(pid, all = table()) {
  return [pid, ...all.filter(({ parent }) => parent === pid).flatMap((child) => family(child.pid, all))]
}

/** Those of `pids` that still run. */
export function living(pids) {
  const all = new Set(table().map(({ pid }) => pid))
  return pids.filter((pid) => all.has(pid))
}

/** Waits for a condition that nothing announces. */
export const eventually = (probe) => expect.poll(probe, { timeout: 60_000, interval: 25 })

export const allEnd = (pids) => eventually(() => living(pids)).toEqual([])

/** The options of a test that starts OpenCode several times, one after another. */
export const severalBoots = { timeout: 360_000 }
