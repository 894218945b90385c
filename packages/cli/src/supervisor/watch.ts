import { type FSWatcher, lstatSync, readdirSync, watch } from "node:fs"
import { join } from "node:path"
import { type FileSystemError, tryFile } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as ScopedRef from "effect/ScopedRef"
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

const isSourceFolder = (name: string): boolean => !/^(\..*|node_modules|dist)$/.test(name)

/** Editors' swap and backup files, logs and the like are left out. */
const isSourceFile = (name: string): boolean => /^[^.].*\.([cm]?[jt]sx?|jsonc?|md|txt|sql|toml|scm)$/.test(name)

/** Watches the sources below a folder. Node's own recursive watch would go through all of node_modules on Linux. */
const watchTree = Effect.fnUntraced(function* (
  root: string,
  onChange: () => void,
): Effect.fn.Return<void, FileSystemError, Scope.Scope> {
  const watchers = new Map<string, FSWatcher>()
  const add = (folder: string): void => {
    watchers.get(folder)?.close()
    const watcher = watch(folder, (event, name) => name !== null && changed(join(folder, name), name, event))
    watchers.set(
      folder,
      watcher.on("error", () => watchers.delete(folder)),
    )
    for (const entry of readdirSync(folder, { withFileTypes: true }))
      if (entry.isDirectory() && isSourceFolder(entry.name)) add(join(folder, entry.name))
  }
  const changed = (path: string, name: string, event: string): void => {
    if (isSourceFile(name)) onChange()
    if (event !== "rename" || !isSourceFolder(name)) return
    // A folder that is moved away says nothing of the files in it.
    watchers.get(path)?.close()
    if (watchers.delete(path)) onChange()
    try {
      if (!lstatSync(path).isDirectory()) return
      add(path)
      onChange()
    } catch {
      // It has gone, or went while it was read.
    }
  }
  yield* Effect.addFinalizer(() => Effect.sync(() => watchers.forEach((watcher) => watcher.close())))
  yield* tryFile("watch", root, () => add(root))
})

/** Watches this checkout, or none, in place of the last. That one stays watched through runs that fail to start. */
export type WatchCheckout = (checkout: string | undefined) => Effect.Effect<void, FileSystemError>

/** Calls `onChange` after each change to what an instance runs, for as long as the scope lasts. */
export const watchSources = Effect.fnUntraced(function* (
  { script, program }: StartRequest,
  onChange: () => void,
): Effect.fn.Return<WatchCheckout, FileSystemError, Scope.Scope> {
  let timer: NodeJS.Timeout | undefined
  const changed = (): void => {
    clearTimeout(timer)
    timer = setTimeout(onChange, burstMs)
  }
  yield* Effect.addFinalizer(() => Effect.sync(() => clearTimeout(timer)))
  if (script !== undefined) yield* watchModule(script, changed)
  const watched = yield* ScopedRef.make((): string | undefined => undefined)
  const watchCheckout: WatchCheckout = (checkout) =>
    Effect.suspend(() => {
      if (checkout === ScopedRef.getUnsafe(watched)) return Effect.void
      const tree = checkout === undefined ? Effect.void : watchTree(join(checkout, "packages"), changed)
      return ScopedRef.set(watched, Effect.as(tree, checkout))
    })
  return yield* Effect.as(watchCheckout(program?.checkout), watchCheckout)
})
