import { type ChildProcess, spawn, type SpawnOptions } from "node:child_process"
import { closeSync, openSync } from "node:fs"

/** Where a detached child runs and writes. With `ipc` it can report back. */
export type DetachedOptions = Pick<SpawnOptions, "cwd" | "env"> & { readonly log: string; readonly ipc?: boolean }

/** `spawnDetached` for callers that cannot wait for Effect to load. */
export function startDetached(
  [program, ...args]: readonly [string, ...ReadonlyArray<string>],
  { log: path, ipc = false, ...options }: DetachedOptions,
): ChildProcess {
  const log = openSync(path, "a", 0o600)
  try {
    const child = spawn(program, args, {
      ...options,
      detached: true,
      stdio: ["ignore", log, log, ipc ? "ipc" : "ignore"],
    })
    child.unref()
    return child
  } finally {
    closeSync(log)
  }
}
