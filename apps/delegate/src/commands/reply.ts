import { jobReport } from "../format.ts"
import { hasEnded, type Job } from "../job.ts"

/** The exit codes besides 0. */
export const exitCodes = { unsuccessful: 1, refused: 2, unfinished: 3 } as const

/** What a command prints, with and without `--json`. */
export interface Reply {
  readonly json: unknown
  readonly text: string
  readonly exitCode?: number
}

/** A job's result, with the exit code that goes with its status. */
export const resultReply = (job: Job): Reply => ({
  json: job,
  text: jobReport(job),
  exitCode: job.status === "completed" ? 0 : hasEnded(job) ? exitCodes.unsuccessful : exitCodes.unfinished,
})
