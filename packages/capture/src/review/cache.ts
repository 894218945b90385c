// The results of flows, by everything that went into them, and the sets and reports of recent reviews.
import { existsSync, renameSync, statSync, utimesSync } from "node:fs"
import { join } from "node:path"
import { cacheFolder } from "@drive/opencode"
import {
  byLastUse,
  type FileSystemError,
  listFolder,
  lockIfFree,
  makePrivateFolder,
  readText,
  removeInside,
  tryFile,
  writeAtomic,
} from "@drive/process"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import { digest } from "../digest.ts"
import { copyFlow, filesOf } from "../entry.ts"
import { FlowEntry } from "../manifest.ts"
import { reviewName } from "../verdicts.ts"

const format = "opencode-drive-flow-result-v1"

const Result = Schema.Struct({
  format: Schema.Literal(format),
  /** The version that OpenCode reported. */
  version: Schema.String,
  /** Whether two plays gave it. */
  confirmed: Schema.Boolean,
  /** The size of its files. */
  bytes: Schema.Number,
  entry: FlowEntry,
})

/** What a flow gave on one build in one theme. */
export type FlowResult = Pick<typeof Result.Type, "version" | "confirmed" | "entry">

const resultsFolder = (): string => join(cacheFolder(), "results")
/** Where the sets and reports of reviews are. */
export const reviewsFolder = (): string => join(cacheFolder(), "reviews")
const notePath = (folder: string): string => join(folder, "result.json")

/** The folder for the sets and the report that a command makes of a user's folder. Whoever uses it holds `FOLDER.lock`. */
export const reviewFolder = (command: string, folder: string): string => join(reviewsFolder(), digest(command, folder))

const readNote = (folder: string): Effect.Effect<typeof Result.Type, unknown> =>
  Effect.flatMap(readText(notePath(folder)), Schema.decodeUnknownEffect(Schema.fromJsonString(Result)))

/** Copies a stored result into a folder, and gives it. One that is damaged, or goes meanwhile, counts as none. */
export function loadResult(key: string, into: string): Effect.Effect<FlowResult | undefined> {
  const folder = join(resultsFolder(), key)
  return readNote(folder).pipe(
    Effect.tap(({ entry }) => copyFlow({ entry, folder }, into)),
    Effect.tap(tryFile("touch", folder, () => utimesSync(folder, new Date(), new Date()))),
    Effect.orElseSucceed(() => undefined),
  )
}

/** Deletes a stored result. */
export const forgetResult = (key: string): Effect.Effect<void, FileSystemError> =>
  removeInside(resultsFolder(), join(resultsFolder(), key))

/** Stores a result whose files are in `folder`, by way of `draft`, a new folder in the cache. */
export const storeResult = Effect.fnUntraced(function* (
  key: string,
  result: FlowResult,
  folder: string,
  draft: string,
): Effect.fn.Return<void, FileSystemError> {
  const { entry } = result
  yield* copyFlow({ entry, folder }, draft)
  const bytes = filesOf(entry).reduce((sum, file) => sum + statSync(join(draft, file)).size, 0)
  yield* writeAtomic(notePath(draft), JSON.stringify({ ...result, format, bytes }))
  yield* makePrivateFolder(resultsFolder())
  yield* forgetResult(key)
  // This fails if another review has just stored the same.
  yield* Effect.ignore(tryFile("store", draft, () => renameSync(draft, join(resultsFolder(), key))))
})

const recentFirst = (parent: string): Effect.Effect<ReadonlyArray<string>, FileSystemError> =>
  Effect.map(listFolder(parent), (names) => {
    const folders = names.filter((name) => /^[0-9a-f]+$/.test(name)).map((name) => join(parent, name))
    return byLastUse(folders).map(({ path }) => path)
  })

/** Deletes the results that were used longest ago until the rest fit in `limit` bytes, and gives their paths. */
export const evictResults = Effect.fnUntraced(function* (
  limit: number,
): Effect.fn.Return<ReadonlyArray<string>, FileSystemError> {
  const evicted: Array<string> = []
  let total = 0
  for (const folder of yield* recentFirst(resultsFolder())) {
    const note = yield* Effect.option(readNote(folder))
    if (note._tag === "Some" && (total += note.value.bytes) < limit) continue
    yield* removeInside(resultsFolder(), folder)
    evicted.push(folder)
  }
  return evicted
})

/** The notes and verdicts that a user gave on the site are theirs, and the next review of that folder shows them. */
const evictReview = Effect.fnUntraced(function* (
  folder: string,
): Effect.fn.Return<boolean, FileSystemError, Scope.Scope> {
  if (!(yield* lockIfFree(`${folder}.lock`))) return false
  const sets = join(folder, "sets")
  const others = (parent: string, kept: string): Effect.Effect<Array<string>, FileSystemError> =>
    Effect.map(listFolder(parent), (names) => names.filter((name) => name !== kept).map((name) => join(parent, name)))
  const paths = existsSync(join(sets, reviewName))
    ? [...(yield* others(folder, "sets")), ...(yield* others(sets, reviewName))]
    : [folder]
  for (const path of paths) yield* removeInside(reviewsFolder(), path)
  return paths.length > 0
}, Effect.scoped)

/** Deletes the sets and reports of reviews that are not running, but for the `kept` most recent, and gives their folders. */
export const evictReviews = (kept: number): Effect.Effect<ReadonlyArray<string>, FileSystemError> =>
  Effect.flatMap(recentFirst(reviewsFolder()), (folders) => Effect.filter(folders.slice(kept), evictReview))
