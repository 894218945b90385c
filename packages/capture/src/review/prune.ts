import { cacheFolder, compiledFolder } from "@drive/opencode"
import { clearDeadLocks, type FileSystemError, listFolder, removeInside } from "@drive/process"
import * as Effect from "effect/Effect"
import { clearDeadDrafts } from "../drafts.ts"
import { evictWorktrees, worktreesFolder } from "../git/worktrees.ts"
import { evictResults, evictReviews, reviewsFolder } from "./cache.ts"

/** Each is made again in a moment, so once there are more than `limit`, all go. */
const evictCompiled = Effect.fnUntraced(function* (
  limit: number,
): Effect.fn.Return<ReadonlyArray<string>, FileSystemError> {
  const folder = compiledFolder()
  return (yield* listFolder(folder)).length > limit
    ? yield* Effect.as(removeInside(cacheFolder(), folder), [folder])
    : []
})

/**
 * Holds the cache to its limits: results of about forty captures, the reports of eight folders, and the compiled files
 * of about ten versions of OpenCode.
 */
export const trimCache: Effect.Effect<void> = Effect.ignore(
  Effect.all([evictResults(256 << 20), evictReviews(8), evictCompiled(2000)]),
)

const clearAfterKills = Effect.suspend(() =>
  Effect.all([clearDeadDrafts(cacheFolder()), clearDeadLocks(reviewsFolder()), clearDeadLocks(worktreesFolder())]),
)

/** Deletes what reviews and checkouts have left in the cache and nobody is using, and gives each path. Releases stay. */
export const pruneCache: Effect.Effect<ReadonlyArray<string>, FileSystemError> = Effect.all([
  evictCompiled(0),
  evictResults(0),
  evictReviews(0),
  evictWorktrees(0),
]).pipe(
  Effect.tap(clearAfterKills),
  Effect.map((paths) => paths.flat()),
)
