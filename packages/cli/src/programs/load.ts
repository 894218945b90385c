import module from "node:module"
import { pathToFileURL } from "node:url"
import type { ProcessError } from "@drive/process"
import * as Effect from "effect/Effect"
import { distFile } from "../dist.ts"
import { registerBunModules } from "./bun.ts"
import { esbuild, loadEsbuild } from "./compilers.ts"
import { registerSyncHooks } from "./sync-hooks.ts"

function register(): Effect.Effect<void, ProcessError> {
  if (process.versions.bun !== undefined) return Effect.sync(registerBunModules)
  // Node 26 warns of `module.register`, which is to be removed.
  if (Number.parseInt(process.versions.node) >= 26) return Effect.map(loadEsbuild, registerSyncHooks)
  return Effect.map(esbuild.fetch, (data) => module.register(pathToFileURL(distFile("host/hooks.js")), { data }))
}

/** Lets this process import a user's TypeScript, with stack traces that point into it. */
export const prepareLoading: Effect.Effect<void, ProcessError> = Effect.runSync(Effect.cached(Effect.suspend(register)))

/** Imports a user's module, and gives its default export. Each further `edition` reads it and its own files again. */
export const loadDefault = (path: string, edition = 0): Effect.Effect<unknown, unknown> =>
  Effect.andThen(
    prepareLoading,
    Effect.tryPromise({
      try: async () => {
        process.setSourceMapsEnabled?.(true)
        return (
          (await import(pathToFileURL(path).href + (edition === 0 ? "" : `?edition=${edition}`))) as {
            readonly default?: unknown
          }
        ).default
      },
      catch: (error) => error,
    }),
  )
