import { type Cached, fetchPackage, type FileSystemError, type Progress } from "@drive/process"
import * as Effect from "effect/Effect"
import { OpenCodeError } from "./errors.ts"

export { cacheFolder, type Progress, stderrProgress } from "@drive/process"

/** Fetches a package that OpenCode needs, unless it is in the cache. */
export const fetchOnce = (cached: Cached, progress?: Progress): Effect.Effect<void, OpenCodeError | FileSystemError> =>
  Effect.catchTag(fetchPackage(cached, progress), "ProcessError", ({ message, cause }) =>
    Effect.fail(new OpenCodeError({ message, cause })),
  )
