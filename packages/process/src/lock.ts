import * as fs from "node:fs"
import { dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { awaitClosed } from "./closed.ts"
import { codeOf, type FileSystemError } from "./errors.ts"
import { listFolder, tryFile } from "./files.ts"
import { type Holder, readHolder } from "./holder.ts"
import { listenPrivately, tryConnect } from "./socket.ts"
import { uniqueId } from "./unique-id.ts"

// A lock is a folder with one file, named by its holder's token. Renaming a folder into place succeeds only over
// nothing or an empty folder, and a dead holder is cleared by its own token, so no race lets two processes win.

function tryTake(path: string, holder: Holder): boolean {
  const draft = join(dirname(path), `.${holder.token}`)
  fs.mkdirSync(draft, { recursive: true, mode: 0o700 })
  try {
    fs.writeFileSync(join(draft, holder.token), JSON.stringify(holder), { mode: 0o600 })
    fs.renameSync(draft, path)
    return true
  } catch (cause) {
    fs.rmSync(draft, { recursive: true, force: true })
    if (codeOf(cause) === "ENOTEMPTY" || codeOf(cause) === "EEXIST") return false
    throw cause
  }
}

const release = (path: string, holder: Holder): Effect.Effect<void, FileSystemError> =>
  tryFile("unlock", path, () => fs.rmSync(join(path, holder.token), { force: true })).pipe(
    // This fails when the next holder has moved in already.
    Effect.andThen(Effect.ignore(Effect.try(() => fs.rmdirSync(path)))),
  )

/** The living holder of a lock, if there is one. A dead one is cleared. */
export const liveHolder = Effect.fnUntraced(function* (
  path: string,
): Effect.fn.Return<Holder | undefined, FileSystemError, Scope.Scope> {
  const holder = yield* tryFile("read", path, () => readHolder(path))
  if (holder === undefined || (yield* tryConnect(holder.socket)) !== undefined) return holder
  yield* release(path, holder)
  return undefined
}, Effect.scoped)

/** Clears the locks in a folder, which are named `*.lock`, whose holders have died. */
export const clearDeadLocks = (folder: string): Effect.Effect<void, FileSystemError> =>
  Effect.flatMap(listFolder(folder), (names) =>
    Effect.forEach(
      names.filter((name) => name.endsWith(".lock")),
      (name) => liveHolder(join(folder, name)),
      { discard: true },
    ),
  )

/**
 * Takes a lock for the scope and gives undefined, or gives the living process that has it. `socket` is one that this
 * process listens on for at least as long.
 */
export const tryLock = Effect.fnUntraced(function* (
  path: string,
  socket: string,
): Effect.fn.Return<Holder | undefined, FileSystemError, Scope.Scope> {
  const own: Holder = { token: uniqueId(), pid: process.pid, socket }
  while (!(yield* tryFile("lock", path, () => tryTake(path, own)))) {
    const other = yield* liveHolder(path)
    if (other !== undefined) return other
  }
  yield* Effect.addFinalizer(() => Effect.ignore(release(path, own)))
  return undefined
}, Effect.uninterruptible)

/** Waits until a holder lets go or dies. */
export const awaitRelease = (holder: Holder): Effect.Effect<void, FileSystemError> =>
  Effect.scoped(Effect.flatMap(tryConnect(holder.socket), (socket) => (socket ? awaitClosed(socket) : Effect.void)))

/** A socket that only shows that this process is alive, and does not keep it so. */
const signOfLife = listenPrivately((waiter) => waiter.resume(), { keepsAlive: false })

/** Takes a lock for the scope unless a living process has it, and tells whether it did. */
export const lockIfFree = (path: string): Effect.Effect<boolean, FileSystemError, Scope.Scope> =>
  Effect.map(
    Effect.flatMap(signOfLife, (socket) => tryLock(path, socket)),
    (holder) => holder === undefined,
  )

/** Takes a lock for the scope, waiting for each process that has it first. */
export const lock = Effect.fnUntraced(function* (path: string): Effect.fn.Return<void, FileSystemError, Scope.Scope> {
  const socket = yield* signOfLife
  for (let other = yield* tryLock(path, socket); other !== undefined; other = yield* tryLock(path, socket)) {
    yield* awaitRelease(other)
  }
})
