import type { ProcessError } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Plugin } from "esbuild"
import { loadEsbuild } from "./compilers.ts"

/** Watches a module and all that it imports by path. esbuild follows the imports as they change, broken ones too. */
export const watchModule = Effect.fnUntraced(function* (
  path: string,
  onChange: () => void,
): Effect.fn.Return<void, ProcessError, Scope.Scope> {
  const { context } = yield* loadEsbuild
  let onBuilt: () => void
  const firstBuild = new Promise<void>((resolve) => (onBuilt = resolve))
  const report: Plugin = { name: "report", setup: (build) => build.onEnd(() => onBuilt()) }
  const options = { bundle: true, packages: "external", platform: "node", format: "esm", write: false } as const
  const watcher = yield* Effect.acquireRelease(
    Effect.promise(() => context({ ...options, entryPoints: [path], logLevel: "silent", plugins: [report] })),
    (opened) => Effect.promise(() => opened.dispose()),
  )
  yield* Effect.promise(() => Promise.all([watcher.watch(), firstBuild]))
  onBuilt = onChange
})
