import { existsSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import {
  artifactRoots,
  dropEmptyRoot,
  type HolderApi,
  isRunName,
  lockOf,
  mediaRoot,
  ownerOfMedia,
  removeArtifacts,
} from "@drive/driver"
import {
  awaitClosed,
  listenPrivately,
  listFolder,
  liveHolder,
  Peer,
  removeInside,
  tryConnect,
  tryLock,
} from "@drive/process"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { checkInstanceName, inspect, runningInstances } from "../client.ts"
import { CommandError, commandError, usageError } from "../errors.ts"
import { exitCode } from "../exit-codes.ts"
import { crashLogsFolder, isCrashLog, lockPath } from "../paths.ts"
import { readRecord, recordedNames, removeRecord } from "../registry.ts"
import { runMain } from "../run-main.ts"
import { reportClosed, stopInstance } from "./stop.ts"
import { examples, type Verbs } from "./verb.ts"

/** How long a program has to run its finalizers once it is told to end. */
const endSeconds = 60

/** One run of the command. */
interface Pruning {
  readonly force: boolean
  /** What this process listens on, to hold locks. */
  readonly socket: string
  /** Keeps a step's failure for the end, so that the other steps still run. */
  readonly attempt: (step: Effect.Effect<void, Error>) => Effect.Effect<void>
}

const runsIn = (folder: string): Effect.Effect<ReadonlyArray<string>, Error> =>
  Effect.map(listFolder(folder), (names) =>
    [...new Set(names.map((name) => name.replace(/\.lock$/, "")))].filter(isRunName).map((name) => join(folder, name)),
  )

/** The artifact folder of every run, active or not. */
export const allArtifacts = Effect.suspend(() =>
  Effect.map(Effect.forEach(artifactRoots(), runsIn), (found) => found.flat()),
)

const endHolder = Effect.fnUntraced(function* (artifacts: string) {
  const holder = yield* liveHolder(lockOf(artifacts))
  const socket = holder && (yield* tryConnect(holder.socket))
  if (holder === undefined || socket === undefined) return
  new Peer<HolderApi, object>(socket, {}).notify("stop", null)
  yield* Effect.timeoutOrElse(awaitClosed(socket), {
    duration: endSeconds * 1000,
    orElse: () => commandError(`Process ${holder.pid} was told to end its run, and has not in ${endSeconds} s.`),
  })
}, Effect.scoped)

/** Runs `work` under a lock, unless someone has it. */
const unlessHeld = (path: string, socket: string, work: Effect.Effect<void, Error>): Effect.Effect<void, Error> =>
  Effect.scoped(Effect.flatMap(tryLock(path, socket), (other) => (other === undefined ? work : Effect.void)))

const removed = (path: string, removal: Effect.Effect<void, Error>): Effect.Effect<void, Error> =>
  Effect.andThen(removal, Console.log(path))

const pruneName = (name: string, socket: string): Effect.Effect<void, Error> =>
  unlessHeld(
    lockPath(name),
    socket,
    Effect.flatMap(readRecord(name), (record) =>
      Effect.andThen(record ? pruneArtifacts(record.artifacts, socket) : Effect.void, removeRecord(name)),
    ),
  )

const pruneArtifacts = (artifacts: string, socket: string): Effect.Effect<void, Error> =>
  Effect.suspend(() =>
    existsSync(dirname(artifacts))
      ? unlessHeld(
          lockOf(artifacts),
          socket,
          Effect.suspend(() => (existsSync(artifacts) ? removed(artifacts, removeArtifacts(artifacts)) : Effect.void)),
        )
      : Effect.void,
  )

const pruneMedia = Effect.fnUntraced(function* ({ attempt }: Pruning) {
  const own = yield* allArtifacts
  const prune = Effect.fnUntraced(function* (media: string) {
    // The run may be another home's. A folder of the first release does not say whose it is.
    const artifacts = (yield* ownerOfMedia(media)) ?? own.find((each) => basename(each) === basename(media))
    const active = artifacts !== undefined && (yield* liveHolder(lockOf(artifacts))) !== undefined
    if (!active) yield* removed(media, removeInside(mediaRoot(), media))
  })
  for (const media of yield* runsIn(mediaRoot())) yield* attempt(prune(media))
})

/** An instance that has ended by itself meanwhile is no failure. */
const stop = (name: string): Effect.Effect<void, Error> =>
  Effect.catch(Effect.flatMap(stopInstance(name), reportClosed), (error) =>
    error instanceof CommandError && error.code === exitCode.noInstance ? Effect.void : Effect.fail(error),
  )

const pruneOne = Effect.fnUntraced(function* (name: string, { force, socket, attempt }: Pruning) {
  const running = (yield* inspect(yield* checkInstanceName(name))) !== undefined
  if (running && !force) return yield* commandError(`"${name}" is running. Stop it, or add --force.`)
  if (running) yield* attempt(stop(name))
  else if ((yield* readRecord(name)) === undefined) {
    return yield* new CommandError({
      message: `There is no instance called "${name}", running or not.`,
      code: exitCode.noInstance,
    })
  }
  return yield* attempt(pruneName(name, socket))
})

const pruneCrashLogs = Effect.gen(function* () {
  const folder = crashLogsFolder()
  for (const name of yield* listFolder(folder)) if (isCrashLog(name)) yield* removeInside(folder, join(folder, name))
})

const pruneAll = Effect.fnUntraced(function* ({ force, socket, attempt }: Pruning) {
  if (force) {
    yield* Effect.forEach(yield* runningInstances, ({ name }) => attempt(stop(name)), { concurrency: "unbounded" })
    yield* Effect.forEach(yield* allArtifacts, (artifacts) => attempt(endHolder(artifacts)), {
      concurrency: "unbounded",
    })
  }
  for (const name of yield* recordedNames) yield* attempt(pruneName(name, socket))
  for (const artifacts of yield* allArtifacts) yield* attempt(pruneArtifacts(artifacts, socket))
  if ((yield* runningInstances).length === 0) yield* attempt(pruneCrashLogs)
})

const pruneCache = Effect.promise(() => import("../catalog/prune.ts")).pipe(
  Effect.flatMap((cache) => cache.pruneCache),
  Effect.flatMap((paths) => Effect.forEach(paths, (path) => Console.log(path), { discard: true })),
)

const prune = Effect.fnUntraced(function* (name: string | undefined, force: boolean, media: boolean, cache: boolean) {
  if (name !== undefined && media) yield* usageError("--media is for every run, so it does not go with --name.")
  // The artifacts of a name are tried twice, by its record and by their folder.
  const failures = new Set<string>()
  const pruning: Pruning = {
    force,
    socket: yield* listenPrivately((client) => client.destroy()),
    attempt: Effect.catch(({ message }) => Effect.sync(() => void failures.add(message))),
  }
  yield* name === undefined ? pruneAll(pruning) : pruneOne(name, pruning)
  if (media) yield* pruneMedia(pruning)
  if (cache) yield* pruning.attempt(pruneCache)
  yield* Effect.forEach(artifactRoots(), dropEmptyRoot)
  if (failures.size > 0) yield* commandError([...failures].join("\n"))
}, Effect.scoped)

export const pruneVerbs: Verbs = (program) => {
  program
    .command("prune")
    .description("delete the artifact folders that ended runs have left, and print each")
    .option("--name <name>", "only this instance's folder")
    .option("--force", "first stop the instances and programs that still run")
    .option("--media", "also delete the screenshots, recordings and traces of every run that has ended")
    .option("--cache", "also delete review's cached results, its reports, and the worktrees of checkouts")
    .addHelpText(
      "after",
      examples("opencode-drive prune", "opencode-drive prune --name demo", "opencode-drive prune --force --media"),
    )
    .action(({ name, force = false, media = false, cache = false }) => runMain(prune(name, force, media, cache)))
}
