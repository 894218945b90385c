import { closeSync, openSync, readFileSync } from "node:fs"
import { type Command, describeExit, onLines, type Owned, spawnOwned, tryFile } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { OpenCodeError } from "./errors.ts"
import type { FindError } from "./program.ts"

/** A running OpenCode server. */
export interface ServerProcess extends Owned {
  /** Waits until it listens, and gives its URL. */
  readonly listening: Effect.Effect<string, OpenCodeError>
  /** Fails when it ends, with the end of its log. */
  readonly ended: Effect.Effect<never, OpenCodeError>
}

const tailLines = 15
const longestLogLine = 600

/**
 * The last lines of a log that are more than routine, under a heading. If there are none, the routine ones are the
 * only clue, unless the failure is `explained` already.
 */
export function logTail(path: string, { explained = false } = {}): string {
  try {
    const lines = readFileSync(path, "utf8").split("\n")
    const notable = lines.filter((line) => line.trim() !== "" && !/\blevel=(INFO|DEBUG)\b/.test(line))
    const shown = (notable.length > 0 || explained ? notable : lines.filter(Boolean)).slice(-tailLines)
    return shown.length === 0
      ? ""
      : `\nThe end of its log:\n${shown.map((line) => `  ${line.slice(0, longestLogLine)}`).join("\n")}`
  } catch {
    return ""
  }
}

/** Starts a server that ends with the scope. Its standard error is appended to `log`. */
export const startServer = Effect.fnUntraced(function* (
  command: Command,
  options: { readonly cwd: string; readonly env: NodeJS.ProcessEnv; readonly log: string },
): Effect.fn.Return<ServerProcess, FindError, Scope.Scope> {
  const { cwd, env, log } = options
  const server = yield* Effect.acquireUseRelease(
    tryFile("open", log, () => openSync(log, "a", 0o600)),
    (file) => spawnOwned(command, { cwd, env, stdio: ["pipe", "pipe", file] }),
    (file) => Effect.sync(() => closeSync(file)),
  )
  const ended = Effect.flatMap(
    server.exit,
    (status) =>
      new OpenCodeError({ message: `The OpenCode server ended with ${describeExit(status)}.${logTail(log)}` }),
  )
  const announced = new Promise<string>((resolve) => {
    if (server.child.stdout === null) return
    onLines(server.child.stdout, (line) => {
      const url = /http:\/\/127\.0\.0\.1:\d+/.exec(line)
      if (url !== null) resolve(url[0])
    })
  })
  return {
    ...server,
    ended,
    listening: Effect.raceFirst(
      Effect.promise(() => announced),
      ended,
    ),
  }
})
