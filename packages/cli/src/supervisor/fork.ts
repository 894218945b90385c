// Starts a supervisor's process. It loads little, so that the command can call it before it loads anything else.
import type { ChildProcess } from "node:child_process"
import { mkdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import { startDetached } from "@drive/process/detached"
import type { ExitStatus } from "@drive/process/group"
import { crashLogsFolder } from "../paths.ts"

/** A supervisor with no instance yet. It ends by itself if this process lets go of it first. */
export interface Forked {
  readonly child: ChildProcess
  readonly log: string
  /** Where it listens, or how it ended before it did. */
  readonly opened: Promise<string | ExitStatus | Error>
}

const ownVariable = /^(PATH|HOME|TMPDIR|NODE_OPTIONS|XDG_(STATE|CACHE)_HOME|OPENCODE_DRIVE_\w+)$/

/** Each frame is garbage at once. With V8's default, room for that alone would grow to 48 MB. */
const smallHeap = "--max-semi-space-size=2"

function fork(entry: string, runsScript: boolean): Forked {
  mkdirSync(crashLogsFolder(), { recursive: true, mode: 0o700 })
  const log = join(crashLogsFolder(), `${process.pid}-${process.hrtime.bigint()}.log`)
  // A supervisor lives long, so it keeps no secret of its caller's unless it is to run the caller's own code.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => runsScript || ownVariable.test(name)))
  const child = startDetached([process.execPath, smallHeap, entry, log], { log, env, ipc: true })
  const opened: Forked["opened"] = new Promise((resolve) => {
    child.once("message", (socket: string) => resolve(socket))
    child.once("exit", (code, signal) => resolve({ code, signal })).once("error", resolve)
  })
  return { child, log, opened }
}

/** The command and the rest of the CLI are separate bundles, which share only this. */
const shared = globalThis as { opencodeDriveSpare?: Forked | undefined }

/** Lets a supervisor for an instance with no script load while `start` reads its arguments. */
export function forkAhead(entry: string): void {
  try {
    shared.opencodeDriveSpare = fork(entry, false)
  } catch {
    // `takeSupervisor` meets the same failure, and reports it.
  }
  process.once("exit", () => {
    const unused = shared.opencodeDriveSpare
    unused?.child.kill("SIGKILL")
    if (unused !== undefined) rmSync(unused.log, { force: true })
  })
}

/** The supervisor that was forked ahead, or a new one. */
export function takeSupervisor(entry: string, runsScript: boolean): Forked {
  const spare = shared.opencodeDriveSpare
  if (spare === undefined || runsScript) return fork(entry, runsScript)
  shared.opencodeDriveSpare = undefined
  return spare
}
