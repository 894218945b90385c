import { readdirSync } from "node:fs"
import { pluginEnv } from "../protocol.ts"

/** Whether the system refuses this process a folder that Drive has put outside its limits. */
export function isConfined(): boolean {
  const folder = process.env[pluginEnv.forbidden]
  if (folder === undefined) return false
  try {
    readdirSync(folder)
    return false
  } catch (cause) {
    return ["EACCES", "EPERM"].includes((cause as NodeJS.ErrnoException).code ?? "")
  }
}
