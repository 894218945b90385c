import { endMarked, hasMark } from "@drive/process"
import type * as Effect from "effect/Effect"
import type { Job } from "../job.ts"

const prefix = "OPENCODE_DELEGATE_MARK_"

/** The variable that all of an OpenCode's processes inherit. Each has its own name, so that nested jobs keep both. */
export const markOf = (owner: string): string => prefix + owner.replace("-", "_")

/** Ends the processes of a job's own OpenCode, and the commands that its sessions started on a shared server. */
export const endCommands = ({ id, sessions = [] }: Pick<Job, "id" | "sessions">): Effect.Effect<void> =>
  endMarked(
    (environment) =>
      hasMark(markOf(id))(environment) ||
      // The user may have the same session open in an OpenCode of their own, whose commands have no mark.
      (environment.some((entry) => entry.startsWith(prefix)) &&
        sessions.some((session) => environment.includes(`OPENCODE_SESSION_ID=${session}`))),
  )
