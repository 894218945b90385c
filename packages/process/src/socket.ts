import { chmodSync } from "node:fs"
import { connect, createServer, type Socket } from "node:net"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { FileSystemError } from "./errors.ts"
import { temporaryFolder, tryFile } from "./files.ts"
import { meansNobody } from "./holder.ts"

/** Socket paths stop at 103 bytes on macOS, and ours add 24 to their parent's. */
const longestParent = 79

/** Listens on a new Unix socket that only this user can reach, and gives its path. The scope ends every connection. */
export const listenPrivately = Effect.fnUntraced(function* (
  accept: (socket: Socket) => void,
  { keepsAlive = true } = {},
): Effect.fn.Return<string, FileSystemError, Scope.Scope> {
  const path = join(yield* temporaryFolder(Buffer.byteLength(tmpdir()) <= longestParent ? tmpdir() : "/tmp"), "s")
  const open = new Set<Socket>()
  const server = createServer((socket) => {
    open.add(socket)
    // An error is always followed by `close`, which is what users of the socket act on.
    socket.on("error", () => {}).once("close", () => open.delete(socket))
    accept(socket)
  })
  if (!keepsAlive) server.unref()
  yield* Effect.acquireRelease(
    Effect.callback<void, FileSystemError>((resume) => {
      server.once("error", (cause) =>
        resume(new FileSystemError({ message: `Could not listen on ${path}: ${cause.message}`, path, cause })),
      )
      server.listen(path, () => resume(tryFile("protect", path, () => chmodSync(path, 0o600))))
    }),
    () =>
      Effect.sync(() => {
        server.close()
        for (const socket of open) socket.destroy()
      }),
  )
  return path
})

/** Connects to a Unix socket for as long as the scope lasts; undefined when nobody listens there. */
export const tryConnect = (path: string): Effect.Effect<Socket | undefined, FileSystemError, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.callback<Socket | undefined, FileSystemError>((resume) => {
      const attempt = (): void => {
        const socket = connect(path, () => resume(Effect.succeed(socket)))
        socket.on("error", (cause: NodeJS.ErrnoException) => {
          // This comes from a listener whose queue is full.
          if (cause.code === "EAGAIN") setTimeout(attempt, 10)
          else if (meansNobody(cause.code)) resume(Effect.undefined)
          else resume(new FileSystemError({ message: `Could not reach ${path}: ${cause.message}`, path, cause }))
        })
      }
      attempt()
    }),
    (socket) => Effect.sync(() => socket?.destroy()),
  )
