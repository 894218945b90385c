import { mkdirSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { type Layout, layoutOf } from "@drive/opencode"
import { FileSystemError, listenPrivately, Peer, removeInside, tryFile, tryLock, uniqueId } from "@drive/process"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { chooseArtifactRoot, dropEmptyRoot, ownerOf } from "./artifact-root.ts"
import { mediaRoot } from "./home.ts"

/** The folders of one run: its artifacts, which are OpenCode's home, and its media, which outlive them. */
export interface Workspace {
  readonly layout: Layout
  readonly media: string
}

/** What the holder of an artifact folder answers. */
export interface HolderApi {
  stop(params: null): void
}

/** Whether a folder's name is one that Drive gives to a run. */
export const isRunName = (name: string): boolean => /^run-\d{8}-\d{6}-[0-9a-f]{6}$/.test(name)

/** The lock that a run holds on its artifacts. It stands beside them, so that it can be taken before they exist. */
export const lockOf = (artifacts: string): string => `${artifacts}.lock`

export const workspaceAt = (artifacts: string): Workspace => ({
  layout: layoutOf(artifacts),
  media: join(mediaRoot(), basename(artifacts)),
})

/** A path for the artifacts of a new run. */
export const newArtifacts: Effect.Effect<string, FileSystemError> = Effect.map(chooseArtifactRoot, (root) => {
  const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-")
  return join(root, `run-${time}-${uniqueId(3)}`)
})

/** Deletes a run's artifacts. */
export const removeArtifacts = (artifacts: string): Effect.Effect<void, FileSystemError> =>
  removeInside(dirname(artifacts), artifacts)

/** Creates whichever of a run's folders are missing. */
export const createFolders = ({
  project,
  config,
  drive,
  logs,
  tmp,
  home,
}: Layout): Effect.Effect<void, FileSystemError> =>
  tryFile("create", home, () => {
    for (const folder of [project, config, drive, logs, tmp]) mkdirSync(folder, { recursive: true, mode: 0o700 })
    if (ownerOf(dirname(home)) !== "us") throw new Error(`${dirname(home)} is not yours.`)
  })

/**
 * Marks artifacts as in use for the scope, which keeps `prune` from them, and creates them if they are new. `stopped`
 * completes when `prune --force` asks the holder to end.
 */
export const holdWorkspace = Effect.fnUntraced(function* (
  artifacts: string,
): Effect.fn.Return<Workspace & { readonly stopped: Effect.Effect<void> }, FileSystemError, Scope.Scope> {
  const asked = Deferred.makeUnsafe<void>()
  const stop = (): void => void Deferred.doneUnsafe(asked, Effect.void)
  const socket = yield* listenPrivately((client) => new Peer<object, HolderApi>(client, { stop }))
  yield* Effect.addFinalizer(() => dropEmptyRoot(dirname(artifacts)))
  const other = yield* tryLock(lockOf(artifacts), socket)
  if (other !== undefined) {
    return yield* new FileSystemError({ message: `${artifacts} is in use by process ${other.pid}.`, path: artifacts })
  }
  const workspace = workspaceAt(artifacts)
  yield* createFolders(workspace.layout)
  return { ...workspace, stopped: Deferred.await(asked) }
})
