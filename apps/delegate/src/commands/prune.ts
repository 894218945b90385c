import { join } from "node:path"
import { awaitClosed, listFolder, liveHolder, Peer, removeInside, tryConnect } from "@drive/process"
import * as Effect from "effect/Effect"
import { attempt, type Fallible } from "../errors.ts"
import type { KeeperApi } from "../server/protocol.ts"
import { home, jobIds, pathsOf, serversFolder } from "../store.ts"
import { readableJobs } from "./jobs.ts"
import type { Reply } from "./reply.ts"

/** Deletes what is stored of a job. */
export const removeJob = (id: string): Fallible<void> =>
  Effect.forEach(Object.values(pathsOf(id)).toReversed(), (path) => removeInside(home, path), { discard: true })

/** Stops a server that has no job, and deletes its log. Gives whether it stopped one. */
const stopIfIdle = Effect.fnUntraced(function* (key: string) {
  const holder = yield* liveHolder(join(serversFolder, key))
  const socket = holder && (yield* tryConnect(holder.socket))
  if (socket !== undefined) {
    const keeper = new Peer<KeeperApi, object>(socket, {})
    const asked = attempt("stop a server", () => keeper.call("stopIfIdle", null))
    if (!(yield* Effect.orElseSucceed(asked, () => true))) return false
    yield* awaitClosed(socket)
  }
  yield* removeInside(home, join(serversFolder, `${key}.log`))
  return socket !== undefined
}, Effect.scoped)

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`

/** `prune`. */
export const prune = Effect.fnUntraced(function* (flags: {
  readonly olderThan: number
  readonly all?: boolean
}): Effect.fn.Return<Reply, Error> {
  const jobs = yield* readableJobs(yield* jobIds)
  const latest = flags.all === true ? Infinity : Date.now() - flags.olderThan * 1000
  const removed = jobs.flatMap(({ id, endedAt }) =>
    endedAt !== undefined && Date.parse(endedAt) <= latest ? [id] : [],
  )
  yield* Effect.forEach(removed, removeJob, { discard: true })
  const logs = (yield* listFolder(serversFolder)).filter((name) => name.endsWith(".log"))
  const stopped = yield* Effect.forEach(logs, (name) => stopIfIdle(name.slice(0, -4)), { concurrency: "unbounded" })
  const stoppedServers = stopped.filter(Boolean).length
  const kept = jobs.length - removed.length
  return {
    json: { removed, kept, stoppedServers },
    text: `Removed ${counted(removed.length, "job")}, kept ${kept}, and stopped ${counted(stoppedServers, "idle server")}.`,
  }
})
