import { output, signalGroup } from "@drive/process"
import * as Effect from "effect/Effect"

/** Ends the process groups that a running child has started. */
export const endGroupsBelow = (child: number): Effect.Effect<void> =>
  output(["ps", "-A", "-o", "ppid=,pid=,pgid="]).pipe(
    Effect.map((text) => {
      const rows = text.split("\n").map((line) => line.trim().split(/\s+/).map(Number))
      const family = new Set([child])
      for (const parent of family) {
        for (const [ppid, pid = 0, group] of rows) {
          if (ppid !== parent) continue
          family.add(pid)
          if (pid === group) signalGroup(pid, "SIGKILL")
        }
      }
    }),
    Effect.ignore,
  )
