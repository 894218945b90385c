import { existsSync, fstatSync, realpathSync, statSync } from "node:fs"
import { basename, dirname } from "node:path"
import { digest, ignoredFolders, type ReviewPair, type Subject, themeDigest } from "@drive/capture"
import { Signal } from "@drive/process"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberHandle from "effect/FiberHandle"
import * as Scope from "effect/Scope"
import { watchModule } from "../programs/watch-module.ts"
import { collectBursts, watchTree } from "../watch-tree.ts"

/** Calls `onSave` after each change in the folders of a subject's themes and, if it has code, in its repository. */
const watchSubject = Effect.fnUntraced(function* (
  { repository, code, asked, found }: Subject,
  onSave: () => void,
): Effect.fn.Return<void, Error, Scope.Scope> {
  const changed = yield* collectBursts(onSave)
  // Printing into a file of the repository is no save.
  const outputs = new Set(
    [1, 2]
      .map((descriptor) => fstatSync(descriptor))
      .filter((stats) => stats.isFile())
      .map(({ ino }) => ino),
  )
  const file = (path: string): boolean =>
    outputs.size === 0 || !existsSync(path) || !outputs.has(statSync(path, { throwIfNoEntry: false })?.ino ?? 0)
  const themes = [...asked, ...found].flatMap(({ path }) => (path ? [dirname(path), dirname(realpathSync(path))] : []))
  for (const folder of new Set(themes)) yield* watchTree(folder, { file, folder: () => false }, changed)
  if (repository === undefined || typeof code !== "function") return
  const ignored = yield* ignoredFolders(repository)
  const folder = (path: string): boolean => !/^(\.git|node_modules)$/.test(basename(path)) && !ignored.has(path)
  yield* watchTree(repository.root, { file, folder }, changed)
})

const identityOf = (pairs: ReadonlyArray<ReviewPair>): string =>
  digest(
    pairs.flatMap(({ before, after }) => [before, after]).map(({ build, theme }) => [build.digest, themeDigest(theme)]),
  )

/**
 * Reviews a subject now and after each save that changes what is compared, or one of `flowFiles`. Such a save cuts a
 * running review short. An error is told, and the next save may mend it. `edition` counts the saves of flows.
 */
export const watchReview = Effect.fnUntraced(function* (
  subject: Subject,
  flowFiles: ReadonlyArray<string>,
  findPairs: Effect.Effect<ReadonlyArray<ReviewPair>, Error, Scope.Scope>,
  review: (pairs: ReadonlyArray<ReviewPair>, edition: number) => Effect.Effect<void, Error>,
): Effect.fn.Return<never, Error, Scope.Scope> {
  const saves = new Signal()
  let saved = false
  let edition = 0
  const onSave = (): void => {
    saved = true
    saves.notify()
  }
  yield* watchSubject(subject, onSave)
  for (const file of flowFiles)
    yield* watchModule(file, () => {
      edition++
      onSave()
    })
  const running = yield* FiberHandle.make()
  const tell = ({ message }: Error): Effect.Effect<void> => (message === "" ? Effect.void : Console.error(message))
  let last: string | undefined
  for (let first = true; ; first = false) {
    // The snapshot of the working tree lasts as long as its review.
    const snapshot = yield* Scope.fork(yield* Effect.scope)
    const release = Scope.close(snapshot, Exit.void)
    const found = yield* Effect.result(Scope.provide(findPairs, snapshot))
    if (first && found._tag === "Failure") return yield* Effect.fail(found.failure)
    const now = found._tag === "Success" ? `${identityOf(found.success)} ${edition}` : found.failure.message
    if (now === last) yield* release
    else {
      yield* FiberHandle.clear(running)
      if (!first) yield* Console.error("\nSaved. Reviewing again.")
      const round = Effect.catch(
        Effect.flatMap(Effect.fromResult(found), (pairs) => review(pairs, edition)),
        tell,
      )
      yield* FiberHandle.run(
        running,
        round.pipe(Effect.andThen(Console.error("Waiting for a save.")), Effect.ensuring(release)),
      )
    }
    last = now
    yield* saves.until(() => saved || undefined)
    saved = false
  }
})
