import { basename, join } from "node:path"
import type { FileSystemError, ProcessError } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as ScopedRef from "effect/ScopedRef"
import { watchModule } from "../programs/watch-module.ts"
import type { StartRequest } from "../protocol.ts"
import { collectBursts, type WatchFilter, watchTree } from "../watch-tree.ts"

/** Editors' swap and backup files, logs and the like are left out. */
const sources: WatchFilter = {
  folder: (path) => !/^(\..*|node_modules|dist)$/.test(basename(path)),
  file: (path) => /^[^.].*\.([cm]?[jt]sx?|jsonc?|md|txt|sql|toml|scm)$/.test(basename(path)),
}

/** Watches this checkout, or none, in place of the last. That one stays watched through runs that fail to start. */
export type WatchCheckout = (checkout: string | undefined) => Effect.Effect<void, FileSystemError>

/** Calls `onChange` after each change to what an instance runs, for as long as the scope lasts. */
export const watchSources = Effect.fnUntraced(function* (
  { script, program }: StartRequest,
  onChange: (paths: ReadonlyArray<string>) => void,
): Effect.fn.Return<WatchCheckout, FileSystemError | ProcessError, Scope.Scope> {
  const changed = yield* collectBursts(onChange)
  if (script !== undefined) yield* watchModule(script, () => changed(script))
  const watched = yield* ScopedRef.make((): string | undefined => undefined)
  const watchCheckout: WatchCheckout = (checkout) =>
    Effect.suspend(() => {
      if (checkout === ScopedRef.getUnsafe(watched)) return Effect.void
      const tree = checkout === undefined ? Effect.void : watchTree(join(checkout, "packages"), sources, changed)
      return ScopedRef.set(watched, Effect.as(tree, checkout))
    })
  return yield* Effect.as(watchCheckout(program?.checkout), watchCheckout)
})
