import { join, resolve } from "node:path"
import { makePrivateFolder, spawnDetached } from "@drive/process"
import * as Effect from "effect/Effect"
import { type Job, jobFormat, type Request } from "./job.ts"
import { home, jobsFolder, newJobId, pathsOf, writeJob } from "./store.ts"

/** OpenCode runs in another folder, where it would pass over a relative path, and the rules in it, without a word. */
const configPaths = (): NodeJS.ProcessEnv =>
  Object.fromEntries(
    ["OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"].flatMap((name) => {
      const path = process.env[name]
      return path ? [[name, resolve(path)]] : []
    }),
  )

/** Stores a job and starts its worker, which outlives this process. */
export const submit = Effect.fnUntraced(function* (
  request: Request,
  sessionID: string | null = null,
): Effect.fn.Return<Job, Error> {
  const id = newJobId()
  const logFile = pathsOf(id).log
  yield* makePrivateFolder(jobsFolder)
  const worker = yield* spawnDetached([process.execPath, join(import.meta.dirname, "worker.js"), id], {
    env: { ...process.env, ...configPaths(), OPENCODE_DELEGATE_HOME: home },
    log: logFile,
    ipc: true,
  })
  const createdAt = new Date().toISOString()
  const state = { status: "queued", phase: "starting", pid: worker.pid ?? 0 } as const
  const job: Job = { format: jobFormat, id, ...state, logFile, sessionID, request, createdAt }
  // Hanging up tells the worker that its record is there to read.
  yield* Effect.ensuring(
    writeJob(job),
    Effect.sync(() => worker.disconnect()),
  )
  return job
})
