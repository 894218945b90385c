import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { afterOwnerEnds } from "./watchdog.ts"

/** How a process ended: with a code, or by a signal. */
export interface ExitStatus {
  readonly code: number | null
  readonly signal: string | null
}

/** "exit code 3" or "signal SIGKILL". */
export const describeExit = ({ code, signal }: ExitStatus): string =>
  signal === null ? `exit code ${code}` : `signal ${signal}`

/** A process group that cannot outlive this process. */
export interface ProcessGroup {
  /** Waits for the leader to end. The rest of the group ends with it. */
  readonly exit: Effect.Effect<ExitStatus>
  /** Ends the group and waits for that. */
  readonly end: Effect.Effect<ExitStatus>
  /** As `end`, with no time to tidy up. */
  readonly kill: Effect.Effect<ExitStatus>
}

/** How long a group has, by default, to act on SIGTERM before it gets SIGKILL. */
const defaultGraceMs = 2000

const endGroupScript = `kill -s TERM -- -$1; n=0
while [ $n -lt 20 ] && kill -s 0 -- -$1; do sleep 0.1; n=$((n + 1)); done
[ $n -lt 20 ] || kill -s KILL -- -$1`

/** Signals a process group. Returns whether it had a member left. */
export function signalGroup(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-pid, signal)
  } catch {
    return false
  }
}

/** Takes charge of the group that `pid` leads. `onExit` registers a listener for the leader's end. */
export function adoptGroup(
  pid: number,
  onExit: (listener: (status: ExitStatus) => void) => void,
  graceMs: number = defaultGraceMs,
): ProcessGroup {
  const ended = Deferred.makeUnsafe<ExitStatus>()
  const dismiss = afterOwnerEnds(endGroupScript, String(pid))
  onExit((status) => {
    signalGroup(pid, "SIGKILL")
    dismiss()
    Deferred.doneUnsafe(ended, Effect.succeed(status))
  })
  const exit = Deferred.await(ended)
  const endWith = (signal: NodeJS.Signals): Effect.Effect<ExitStatus> =>
    Effect.suspend(() => {
      // Once the leader is gone its number may be someone else's.
      if (!Deferred.isDoneUnsafe(ended)) signalGroup(pid, signal)
      return exit
    })
  const kill = endWith("SIGKILL")
  const politely = Effect.timeoutOrElse(endWith("SIGTERM"), { duration: graceMs, orElse: () => kill })
  return { exit, kill, end: graceMs === 0 ? kill : politely }
}

/** Acquires something that holds a group, and ends the group with the scope. */
export const scopedGroup = <A extends ProcessGroup, E>(
  acquire: Effect.Effect<A, E>,
): Effect.Effect<A, E, Scope.Scope> => Effect.acquireRelease(acquire, (group) => group.end)
