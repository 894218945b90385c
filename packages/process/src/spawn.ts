import { type ChildProcess, spawn, type StdioOptions } from "node:child_process"
import type { Readable } from "node:stream"
import { text } from "node:stream/consumers"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { type DetachedOptions, startDetached } from "./detached.ts"
import { codeOf, messageOf, ProcessError } from "./errors.ts"
import { adoptGroup, describeExit, type ExitStatus, type ProcessGroup, scopedGroup } from "./group.ts"

/** A program and its arguments. No shell reads them. */
export type Command = readonly [program: string, ...args: ReadonlyArray<string>]

/** Where and how a child runs. Without `env` it inherits this process's environment. */
export interface ChildOptions {
  readonly cwd?: string
  readonly env?: NodeJS.ProcessEnv
  readonly stdio?: StdioOptions
}

/** A child in a process group of its own. */
export interface Owned extends ProcessGroup {
  readonly pid: number
  readonly child: ChildProcess
}

const cannotStart = (program: string, cause: unknown): ProcessError =>
  new ProcessError({
    message: `Could not start ${program}: ${codeOf(cause) === "ENOENT" && messageOf(cause).startsWith("spawn") ? "no such program" : messageOf(cause)}`,
    cause,
  })

const startLeader = (
  [program]: Command,
  start: () => ChildProcess,
): Effect.Effect<{ readonly pid: number; readonly child: ChildProcess }, ProcessError> =>
  Effect.try({
    try: start,
    catch: (cause) => cannotStart(program, cause),
  }).pipe(
    Effect.flatMap((child) => {
      // A child that stops reading breaks the pipe; its exit status tells why.
      child.stdin?.on("error", () => {})
      if (child.pid !== undefined) return Effect.succeed({ pid: child.pid, child })
      return Effect.callback<never, ProcessError>((resume) => {
        child.once("error", (cause) => resume(Effect.fail(cannotStart(program, cause))))
      })
    }),
  )

/** Starts a child that ends with the scope, or with this process however that ends. */
export const spawnOwned = (
  command: Command,
  options: ChildOptions & { readonly graceMs?: number } = {},
): Effect.Effect<Owned, ProcessError, Scope.Scope> =>
  scopedGroup(
    Effect.map(
      startLeader(command, () => spawn(command[0], command.slice(1), { ...options, detached: true })),
      ({ pid, child }) => ({
        pid,
        child,
        ...adoptGroup(pid, (ended) => child.once("exit", (code, signal) => ended({ code, signal })), options.graceMs),
      }),
    ),
  )

/** Starts a child that outlives this process, with its output appended to `log`. */
export const spawnDetached = (command: Command, options: DetachedOptions): Effect.Effect<ChildProcess, ProcessError> =>
  Effect.map(
    startLeader(command, () => startDetached(command, options)),
    ({ child }) => child,
  )

/** What a finished program printed, and how it ended. */
export interface Completed extends ExitStatus {
  readonly stdout: string
  readonly stderr: string
}

const readAll = (stream: Readable | null): Effect.Effect<string> =>
  stream === null ? Effect.succeed("") : Effect.promise(() => text(stream))

/** Runs a program to its end, whatever its exit status. */
export const complete = Effect.fnUntraced(function* (
  command: Command,
  options: ChildOptions = {},
): Effect.fn.Return<Completed, ProcessError, Scope.Scope> {
  const { child, exit } = yield* spawnOwned(command, { stdio: ["ignore", "pipe", "pipe"], ...options })
  const [stdout, stderr, status] = yield* Effect.all([readAll(child.stdout), readAll(child.stderr), exit], {
    concurrency: "unbounded",
  })
  return { ...status, stdout, stderr }
}, Effect.scoped)

/** Runs a program and gives its standard output. Any exit but 0 fails, with what the program said. */
export const output = (command: Command, options?: ChildOptions): Effect.Effect<string, ProcessError> =>
  Effect.flatMap(complete(command, options), (result) => {
    if (result.code === 0) return Effect.succeed(result.stdout)
    const said = (result.stderr || result.stdout).trimEnd()
    return new ProcessError({ message: `${command.join(" ")} ended with ${describeExit(result)}.\n${said}`.trimEnd() })
  })
