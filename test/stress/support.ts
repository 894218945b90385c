import { execFileSync } from "node:child_process"
import { readdirSync } from "node:fs"
import { family } from "../support/processes.ts"

const ps = (column, pid) => execFileSync("ps", ["-o", `${column}=`, "-p", String(pid)], { encoding: "utf8" }).trim()

export const residentMegabytes = (pid) => Number(ps("rss", pid)) / 1024

export const descriptors = (pid) => readdirSync(`/proc/${pid}/fd`).length

/** The descendant of a process whose command line fits, if there is one just now. */
export const descendant = (pid, pattern) =>
  family(pid).find((each) => {
    try {
      return pattern.test(ps("command", each))
    } catch {
      return false
    }
  })

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter(
      (entry) => !entry.isDirectory() || entry.name.startsWith("run-") || entry.name.startsWith("opencode-drive-"),
    )
    .map(({ name }) => name)
