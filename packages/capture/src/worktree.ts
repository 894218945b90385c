import { createHash } from "node:crypto"
import { existsSync, realpathSync } from "node:fs"
import { join } from "node:path"
import { cacheFolder, checkoutGeneration, findBun, type FindError, type Progress } from "@drive/opencode"
import { complete, lock, output, type ProcessError, removeInside, writeAtomic } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { CaptureError } from "./errors.ts"
import type { Revision } from "./manifest.ts"

/** A git hook runs with these set. They would point each command at the user's own index and files, whatever its folder. */
const repositoryVariable = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|PREFIX)$/

const environment = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !repositoryVariable.test(name)))

/** Runs git in a folder with no hooks, and without refreshing the user's index. */
const git = (folder: string, ...args: ReadonlyArray<string>): Effect.Effect<string, ProcessError> =>
  output(["git", "-C", folder, "-c", "core.hooksPath=/dev/null", "--no-optional-locks", ...args], {
    env: environment(),
  })

/** The commit that a name stands for in a checkout. */
export const resolveRevision = Effect.fnUntraced(function* (
  checkout: string,
  name: string,
): Effect.fn.Return<Revision, CaptureError | ProcessError> {
  const found = yield* complete(
    ["git", "-C", checkout, "rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`],
    { env: environment() },
  )
  if (found.code !== 0) {
    const why = found.stderr.trim() || "Fetch it, or name another with --revision, such as HEAD."
    return yield* new CaptureError({ message: `${checkout} has no revision "${name}". ${why}` })
  }
  const commit = found.stdout.trim()
  const [seconds, subject = ""] = (yield* git(
    checkout,
    "show",
    "--no-patch",
    "--no-show-signature",
    "--format=%ct%n%s",
    commit,
  )).split("\n")
  return { name, commit, subject, time: new Date(Number(seconds) * 1000).toISOString() }
})

/** Whether a checkout has changes, or new files, that are in no commit. */
export const hasUncommittedWork = (checkout: string): Effect.Effect<boolean, ProcessError> =>
  Effect.map(git(checkout, "status", "--porcelain"), (status) => status !== "")

/** Whether a cached worktree is still exactly its commit. */
const isIntact = (folder: string, commit: string): Effect.Effect<boolean> =>
  git(folder, "status", "--porcelain=v2", "--branch", "--untracked-files=no").pipe(
    Effect.map((status) => status.startsWith(`# branch.oid ${commit}\n`) && !/^[^#\n]/m.test(status)),
    Effect.orElseSucceed(() => false),
  )

const build = Effect.fnUntraced(function* (
  checkout: string,
  folder: string,
  commit: string,
): Effect.fn.Return<void, FindError> {
  const bun = yield* findBun
  yield* removeInside(cacheFolder(), folder)
  // `--force` takes over the record of an earlier worktree at this path, and leaves the user's others alone.
  yield* git(checkout, "worktree", "add", "--force", "--detach", "--quiet", folder, commit)
  yield* checkoutGeneration(folder)
  // Without `--force`, Bun may go by another worktree's state and link nothing. Husky would rewrite the user's hook settings.
  yield* output([bun, "install", "--frozen-lockfile", "--force"], {
    cwd: folder,
    env: { ...environment(), HUSKY: "0" },
  })
})

/** The folder of a detached worktree of a commit, with its dependencies. It is built once, and again if it was changed. */
export const prepareWorktree = Effect.fnUntraced(function* (
  checkout: string,
  { name, commit }: Revision,
  { fresh = false, progress }: { readonly fresh?: boolean | undefined; readonly progress: Progress },
): Effect.fn.Return<string, FindError, Scope.Scope> {
  const repository = createHash("sha256").update(realpathSync(checkout)).digest("hex").slice(0, 12)
  const folder = join(cacheFolder(), "worktrees", repository, commit)
  const ready = `${folder}.ready`
  yield* lock(`${folder}.lock`)
  if (!fresh && existsSync(ready) && (yield* isIntact(folder, commit))) return folder
  yield* removeInside(cacheFolder(), ready)
  yield* progress(`Installing ${name} (${commit.slice(0, 7)})...`, build(checkout, folder, commit))
  yield* writeAtomic(ready, "")
  return folder
}, Effect.scoped)
