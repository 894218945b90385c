import { existsSync } from "node:fs"
import { join } from "node:path"
import { parseJsonFile } from "@drive/frame"
import { writeAtomic } from "@drive/process"
import * as Effect from "effect/Effect"
import { parseFile, type ReadError } from "./sets.ts"
import { applyEntries, decodeReview, type ReviewEntries, reviewName, serializeReview } from "./verdicts.ts"

/** The verdicts and notes in a review file. */
export const readReview = (path: string): Effect.Effect<ReviewEntries, ReadError> =>
  parseFile(path, (text) => decodeReview(parseJsonFile(text)))

/** The verdicts and notes that were given on the site of a folder of sets. */
export const reviewIn = (out: string): Effect.Effect<ReviewEntries, ReadError> =>
  Effect.suspend(() => (existsSync(join(out, reviewName)) ? readReview(join(out, reviewName)) : Effect.succeed({})))

/** Changes some entries in the review of a folder of sets. */
export const updateReview = (out: string, changes: ReviewEntries): Effect.Effect<void, ReadError> =>
  Effect.flatMap(reviewIn(out), (entries) =>
    writeAtomic(join(out, reviewName), serializeReview(applyEntries(entries, changes))),
  )
