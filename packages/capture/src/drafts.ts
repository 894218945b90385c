import { join } from "node:path"
import { clearDeadLocks, type FileSystemError, listFolder, lockIfFree, removeInside, uniqueId } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

/** The folder of the drafts of an output folder. */
export const draftsIn = (out: string): string => join(out, ".drafts")

/** Deletes the drafts of captures that were killed. A living one holds the lock beside its draft. */
export const clearDeadDrafts = Effect.fnUntraced(function* (
  out: string,
): Effect.fn.Return<void, FileSystemError, Scope.Scope> {
  const drafts = draftsIn(out)
  yield* clearDeadLocks(drafts)
  for (const name of (yield* listFolder(drafts)).filter((each) => /^[0-9a-f]+$/.test(each)))
    if (yield* lockIfFree(join(drafts, `${name}.lock`))) yield* removeInside(drafts, join(drafts, name))
}, Effect.scoped)

/** A place to write in, out of readers' sight. Whatever is still there at the end of the scope is deleted. */
export const openDraft = Effect.fnUntraced(function* (
  out: string,
): Effect.fn.Return<string, FileSystemError, Scope.Scope> {
  const drafts = draftsIn(out)
  const draft = join(drafts, uniqueId())
  yield* clearDeadDrafts(out)
  yield* lockIfFree(`${draft}.lock`)
  yield* Effect.addFinalizer(() => Effect.ignore(removeInside(drafts, draft)))
  return draft
})
