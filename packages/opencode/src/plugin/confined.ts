import { readdirSync } from "node:fs"
import { pluginEnv } from "../protocol.ts"

/** Takes on the last of a harmless instance's limits, where some had to wait. Threads that start later inherit them. */
export async function finishConfining(): Promise<void> {
  const path = process.env[pluginEnv.secondStage]
  if (path !== undefined) await import(path)
}

/** Whether the system refuses this process a folder that Drive has put outside its limits. */
export async function isConfined(): Promise<boolean> {
  const folder = process.env[pluginEnv.forbidden]
  if (folder === undefined) return false
  await finishConfining()
  try {
    readdirSync(folder)
    return false
  } catch (cause) {
    return ["EACCES", "EPERM"].includes((cause as NodeJS.ErrnoException).code ?? "")
  }
}
