import { awaitClosed, awaitRelease, liveHolder } from "@drive/process"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { connectTo, inspect, noInstance } from "../client.ts"
import { describeClosed } from "../direct.ts"
import { type CommandError, commandError } from "../errors.ts"
import { lockPath } from "../paths.ts"
import type { Closed } from "../protocol.ts"
import { ask } from "../rpc.ts"

/** Stops an instance, and waits until its supervisor has gone. */
export const stopInstance = Effect.fnUntraced(function* (name: string): Effect.fn.Return<Closed, Error, Scope.Scope> {
  const info = yield* inspect(name)
  if (info === undefined) return yield* noInstance(name)
  if (info.status !== "unresponsive") {
    const supervisor = yield* connectTo(name)
    return yield* Effect.tap(ask(supervisor, "stop", null), awaitClosed(supervisor.socket))
  }
  // Its socket still takes connections, which proves that the pid is still its own.
  const holder = yield* liveHolder(lockPath(name))
  if (holder?.pid === info.pid) {
    process.kill(holder.pid, "SIGKILL")
    yield* awaitRelease(holder)
  }
  yield* Console.error(
    `"${name}" did not answer, so it was killed. Its artifacts are left for: opencode-drive prune --name ${name}`,
  )
  return { recordings: [], errors: [] }
}, Effect.scoped)

/** Prints the recordings of an instance that has stopped, and fails if one could not be exported. */
export const reportClosed = Effect.fnUntraced(function* (closed: Closed): Effect.fn.Return<void, CommandError> {
  const { stdout, stderr, code } = describeClosed(closed)
  if (stdout !== "") yield* Console.log(stdout.trimEnd())
  if (stderr !== "") yield* code === 0 ? Console.error(stderr.trimEnd()) : commandError(stderr.trimEnd())
})
