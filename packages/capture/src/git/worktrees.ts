import { existsSync, linkSync, mkdirSync, readdirSync, readlinkSync, symlinkSync } from "node:fs"
import { dirname, join } from "node:path"
import { cacheFolder, type FindError, stderrProgress } from "@drive/opencode"
import {
  byLastUse,
  type FileSystemError,
  isInside,
  listFolder,
  lock,
  lockIfFree,
  makePrivateFolder,
  removeInside,
  tryFile,
  uniqueId,
  writeAtomic,
} from "@drive/process"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import { checkOut, type Tree } from "./tree.ts"

// A worktree is a folder of the cache that holds one tree after another, for one process at a time. It keeps its
// node_modules, and is named after the lock file that those came from. The user's repository knows nothing of it.

/** How a tree becomes something that runs. */
export interface Recipe {
  /** What the user is told is being installed. */
  readonly label: string
  /** Equal for trees that need the same node_modules. */
  readonly key: string
  readonly install: ((folder: string) => Effect.Effect<void, FindError>) | undefined
  /** Runs for each tree, after the install. */
  build(folder: string): Effect.Effect<void, FindError>
}

/** Two for each side of a comparison across a change of the lock file. One of OpenCode takes about 150 MB of its own. */
const worktreesKept = 4

/** Where the worktrees are. */
export const worktreesFolder = (): string => join(cacheFolder(), "worktrees")

const filesOf = (worktree: string): string => join(worktree, "files")

/** Present once the install is whole. Its time is that of the last use. */
const markOf = (worktree: string): string => join(worktree, "installed")

const listWorktrees = Effect.map(
  Effect.suspend(() => listFolder(worktreesFolder())),
  (names) => names.filter((name) => /^[0-9a-f]+(-[0-9a-f]+)?$/.test(name)).map((name) => join(worktreesFolder(), name)),
)

const tryTake = (path: string): Effect.Effect<boolean, FileSystemError, Scope.Scope> => lockIfFree(`${path}.lock`)

/** Gives `to` each node_modules that `from` has, by hard links. A relative link then leads into `to`. */
function linkModules(from: string, to: string, inModules = false): void {
  if (inModules) mkdirSync(to)
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)]
    const wanted = inModules || entry.name === "node_modules"
    if (entry.isDirectory() && (wanted || existsSync(target))) linkModules(source, target, wanted)
    else if (wanted && entry.isSymbolicLink()) symlinkSync(readlinkSync(source), target)
    else if (wanted) linkSync(source, target)
  }
}

/** Deletes the worktrees that nobody is using, but for the `kept` most recent, and gives the paths of those deleted. */
export const evictWorktrees = Effect.fnUntraced(function* (
  kept: number,
): Effect.fn.Return<ReadonlyArray<string>, FileSystemError> {
  const surplus = byLastUse(yield* listWorktrees, markOf).filter(({ usedAt }, index) => index >= kept || usedAt === 0)
  const evict = Effect.fnUntraced(function* (worktree: string) {
    // Whoever holds the lock of its key may be linking to its files.
    if (!((yield* tryTake(`${worktree.replace(/-[0-9a-f]+$/, "")}.key`)) && (yield* tryTake(worktree)))) return false
    yield* removeInside(worktree, markOf(worktree))
    yield* removeInside(dirname(worktree), worktree)
    return true
  }, Effect.scoped)
  return yield* Effect.filter(
    surplus.map(({ path }) => path),
    evict,
  )
})

/** Git's lock on the index of a worktree that is ours can only be left from a command that was killed. */
const fill = (worktree: string, tree: Tree): Effect.Effect<void, FindError> =>
  Effect.andThen(
    removeInside(worktree, join(worktree, "index.lock")),
    checkOut(tree, filesOf(worktree), join(worktree, "index")),
  )

const createWorktree = Effect.fnUntraced(function* (
  worktree: string,
  tree: Tree,
  { label, install }: Recipe,
  twin: string | undefined,
): Effect.fn.Return<void, FindError> {
  const files = yield* makePrivateFolder(filesOf(worktree))
  yield* fill(worktree, tree)
  if (install === undefined) return
  if (twin === undefined) yield* stderrProgress(`Installing ${label}...`, install(files))
  else yield* tryFile("link the dependencies of", twin, () => linkModules(filesOf(twin), files))
})

/** Takes a free worktree with the recipe's dependencies, or makes one. */
const takeWorktree = Effect.fnUntraced(
  function* (
    tree: Tree,
    recipe: Recipe,
    fresh: boolean,
    use: Scope.Scope,
  ): Effect.fn.Return<string, FindError, Scope.Scope> {
    const stem = join(worktreesFolder(), recipe.key)
    const take = (worktree: string): Effect.Effect<boolean, FileSystemError> => Scope.provide(tryTake(worktree), use)
    yield* lock(`${stem}.key.lock`)
    const alike = (yield* listWorktrees).filter((worktree) => worktree.startsWith(stem) && existsSync(markOf(worktree)))
    for (const worktree of alike) {
      // Without its mark it is used no more, and is evicted.
      if (fresh) yield* removeInside(worktree, markOf(worktree))
      else if (yield* take(worktree)) return yield* Effect.as(fill(worktree, tree), worktree)
    }
    const worktree = `${stem}-${uniqueId(4)}`
    yield* take(worktree)
    yield* Effect.onError(createWorktree(worktree, tree, recipe, fresh ? undefined : alike[0]), () =>
      Effect.ignore(removeInside(dirname(worktree), worktree)),
    )
    return worktree
  },
  (effect) => Effect.scoped(Effect.tap(effect, (worktree) => writeAtomic(markOf(worktree), ""))),
)

/** A folder that holds a tree, installed and built, for as long as the scope lasts. `fresh` installs it anew. */
export const openWorktree = Effect.fnUntraced(function* (
  tree: Tree,
  recipe: Recipe,
  fresh = false,
): Effect.fn.Return<string, FindError, Scope.Scope> {
  const files = filesOf(yield* takeWorktree(tree, recipe, fresh, yield* Effect.scope))
  yield* evictWorktrees(worktreesKept)
  yield* recipe.build(files)
  return files
})

/** If a checkout is a worktree, waits until its present user is done, and then keeps it as it is for the scope. */
export const takeOverWorktree = (checkout: string | undefined): Effect.Effect<void, FileSystemError, Scope.Scope> =>
  checkout !== undefined && isInside(worktreesFolder(), checkout) ? lock(`${dirname(checkout)}.lock`) : Effect.void
