import { readSync } from "node:fs"
import { constants } from "node:os"
import type { Viewport } from "@drive/frame"
import { adoptGroup, type Command, type ProcessGroup, messageOf, ProcessError, scopedGroup } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { type IPty, spawn } from "node-pty"
import { startUnderBun } from "./bun-pty.ts"

/** Where and how a program runs in a terminal. */
export interface PtyOptions {
  readonly cwd: string
  readonly env: NodeJS.ProcessEnv
  readonly viewport: Viewport
}

/** A program on the far side of a pseudo-terminal. */
export interface Pty extends ProcessGroup {
  readonly pid: number
  write(data: string | Buffer): void
  resize(viewport: Viewport): void
}

type UnixPty = IPty & { readonly fd: number; on(event: "end" | "close", listener: () => void): void }

/** Node takes the hang-up for the end of the output, while the kernel may still hold some. */
function drain(fd: number, onOutput: (data: Buffer) => void): void {
  const buffer = Buffer.alloc(65536)
  try {
    for (let size = readSync(fd, buffer); size > 0; size = readSync(fd, buffer)) {
      onOutput(Buffer.from(buffer.subarray(0, size)))
    }
  } catch {
    // EIO is how a terminal says that nothing is left.
  }
}

const signalName = (number: number | undefined): string | null =>
  Object.entries(constants.signals).find(([, value]) => value === number)?.[0] ?? null

function start([program, ...args]: Command, options: PtyOptions, onOutput: (data: Buffer) => void): Pty {
  const { cwd, env, viewport } = options
  const pty = spawn(program, args, { name: "xterm-256color", cwd, env, ...viewport, encoding: null }) as UnixPty
  let open = true
  pty.onData((data) => onOutput(data as unknown as Buffer))
  pty.on("end", () => drain(pty.fd, onOutput))
  pty.on("close", () => (open = false))
  const group = adoptGroup(pty.pid, (ended) =>
    pty.onExit(({ exitCode, signal }) => {
      const name = signalName(signal)
      ended({ code: name === null ? exitCode : null, signal: name })
    }),
  )
  return {
    ...group,
    pid: pty.pid,
    write: (data) => (open ? pty.write(data) : undefined),
    resize: ({ cols, rows }) => (open ? pty.resize(cols, rows) : undefined),
  }
}

/** Starts a program in a pseudo-terminal. It ends with the scope, or with this process however that ends. */
export const spawnPty = (
  command: Command,
  options: PtyOptions,
  onOutput: (data: Buffer) => void,
): Effect.Effect<Pty, ProcessError, Scope.Scope> =>
  scopedGroup(
    Effect.try({
      try: () => (process.versions.bun === undefined ? start : startUnderBun)(command, options, onOutput),
      catch: (cause) => new ProcessError({ message: `Could not start ${command[0]}: ${messageOf(cause)}`, cause }),
    }),
  )
