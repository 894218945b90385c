import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Plugin } from "esbuild"
import type { StartRequest } from "../protocol.ts"

/** A save or a checkout is many writes, which count as one change once they have paused for this long. */
const burstMs = 50

/** Watches a module and all that it imports by path. esbuild follows the imports as they change, broken ones too. */
const watchModule = Effect.fnUntraced(function* (
  path: string,
  onChange: () => void,
): Effect.fn.Return<void, never, Scope.Scope> {
  const { context } = yield* Effect.promise(() => import("esbuild"))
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

/** Calls `onChange` after each change to what an instance runs, for as long as the scope lasts. */
export const watchSources = Effect.fnUntraced(function* (
  { script }: StartRequest,
  onChange: () => void,
): Effect.fn.Return<void, never, Scope.Scope> {
  let timer: NodeJS.Timeout | undefined
  const changed = (): void => {
    clearTimeout(timer)
    timer = setTimeout(onChange, burstMs)
  }
  yield* Effect.addFinalizer(() => Effect.sync(() => clearTimeout(timer)))
  if (script !== undefined) yield* watchModule(script, changed)
})
