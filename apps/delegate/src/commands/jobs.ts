import { listFolder, readTextIfPresent } from "@drive/process"
import * as Effect from "effect/Effect"
import { type Fallible, refuse } from "../errors.ts"
import { jobDetails, jobSummary, jobTable, printable } from "../format.ts"
import type { Job } from "../job.ts"
import { jobIds, runningFolder } from "../store.ts"
import { awaitJob, currentJob } from "../watch.ts"
import { type Reply, resultReply } from "./reply.ts"

const latestShown = 20

/** These jobs as they are now. A record that cannot be read is named on standard error and left out. */
export const readableJobs = Effect.fnUntraced(function* (ids: ReadonlyArray<string>): Effect.fn.Return<Array<Job>> {
  const jobs: Array<Job> = []
  const onFailure = ({ message }: Error): unknown => process.stderr.write(`${message}\n`)
  for (const id of ids) yield* Effect.match(currentJob(id), { onSuccess: (job) => jobs.push(job), onFailure })
  return jobs
})

/** `status [JOB]`. */
export const status = Effect.fnUntraced(function* (
  id: string | undefined,
  { all }: { readonly all?: boolean },
): Effect.fn.Return<Reply, Error> {
  if (id !== undefined) return yield* Effect.map(currentJob(id), (job) => ({ json: job, text: jobDetails(job) }))
  const ids = yield* jobIds
  const running = new Set(yield* listFolder(runningFolder))
  const shown = ids.filter((each, at) => all === true || at < latestShown || running.has(each))
  const jobs = yield* readableJobs(shown)
  const more = shown.length < ids.length ? `\n${ids.length - shown.length} older jobs: --all lists them.` : ""
  return { json: { jobs, total: ids.length }, text: ids.length === 0 ? "No jobs." : jobTable(jobs) + more }
})

const follow = Effect.fnUntraced(function* (id: string, out: NodeJS.WriteStream): Effect.fn.Return<Reply, Error> {
  let shown = 0
  const show = (text: string): void => {
    shown += text.length
    out.write(printable(text))
  }
  const job = yield* awaitJob(id, "follow", show)
  show(((yield* readTextIfPresent(job.logFile)) ?? "").slice(shown))
  return { ...resultReply(job), text: `\n${jobSummary(job)}` }
})

/** `result JOB`. */
export const result = (
  id: string,
  flags: { readonly wait?: boolean; readonly follow?: boolean; readonly json?: boolean },
): Fallible<Reply> =>
  flags.follow === true
    ? follow(id, flags.json === true ? process.stderr : process.stdout)
    : Effect.map(flags.wait === true ? awaitJob(id) : currentJob(id), resultReply)

const cancelSeconds = 30

/** `cancel JOB`. It returns once the job has stopped. */
export const cancel = (id: string): Fallible<Reply> =>
  awaitJob(id, "cancel").pipe(
    Effect.timeoutOrElse({
      duration: cancelSeconds * 1000,
      orElse: () => refuse(`Job ${id} has not stopped after ${cancelSeconds} s. "status ${id} --json" gives its pid.`),
    }),
    Effect.map((job) => ({
      json: job,
      text: job.status === "cancelled" ? jobSummary(job) : `Job ${id} had already ${job.status}.`,
    })),
  )
