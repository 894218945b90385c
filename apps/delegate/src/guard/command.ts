import { join } from "node:path"
import type { Program } from "@drive/opencode/program"
import type { Command } from "@drive/process"

/** The command that runs OpenCode so that its shell commands end with it. */
export function guarded({ command }: Program, args: ReadonlyArray<string>): Command {
  // `run` reads its prompt to the end. The others would quit at the end of their input, before the guard could act.
  const input = args[0] === "run" ? "closing" : "open"
  return [process.execPath, join(import.meta.dirname, "guard.js"), input, ...command, ...args]
}
