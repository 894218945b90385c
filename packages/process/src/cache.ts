import { existsSync, renameSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { type FileSystemError, ProcessError } from "./errors.ts"
import { makePrivateFolder, removeInside, tryFile } from "./files.ts"
import { lock } from "./lock.ts"
import { output } from "./spawn.ts"
import { xdgFolder } from "./xdg.ts"

/** Where fetched releases and packages are kept, for every instance of this user's. */
export const cacheFolder = (): string => xdgFolder("cache", "opencode-drive")

/** Tells the user of slow work while it runs. */
export type Progress = <A, E, R>(label: string, work: Effect.Effect<A, E, R>) => Effect.Effect<A, E, R>

/** Progress on standard error: a line, with a running clock on a terminal. */
export const stderrProgress: Progress = (label, work) =>
  Effect.acquireUseRelease(
    Effect.sync(() => {
      const { stderr } = process
      const started = Date.now()
      stderr.write(stderr.isTTY ? `${label} ` : `${label}\n`)
      const tick = (): boolean => stderr.write(`\r${label} ${Math.round((Date.now() - started) / 1000)} s`)
      return stderr.isTTY ? setInterval(tick, 1000) : undefined
    }),
    () => work,
    (clock) =>
      Effect.sync(() => {
        clearInterval(clock)
        if (clock !== undefined) process.stderr.write("\n")
      }),
  )

/** A package of npm's, and its place in the cache. */
export interface Cached {
  /** What the user is told is being fetched. */
  readonly label: string
  readonly spec: string
  /** The part of the installed `node_modules` that becomes `folder`. */
  readonly keep: string
  readonly folder: string
  /** A file in `folder` whose presence shows that it is whole. */
  readonly proof: string
}

const flags = [
  ..."--ignore-scripts --no-save --no-audit --no-fund --global=false --loglevel=error".split(" "),
  // Native packages come as optional dependencies, whatever the user's own config says of those.
  "--include=optional",
  // Without a network, npm would wait 70 s over each package before it says so.
  "--fetch-retry-mintimeout=500",
  "--fetch-retry-maxtimeout=2000",
]

const install = Effect.fnUntraced(function* ({
  label,
  spec,
  keep,
  folder,
}: Cached): Effect.fn.Return<void, ProcessError | FileSystemError> {
  const draft = `${folder}.draft`
  const clear = removeInside(cacheFolder(), draft)
  yield* removeInside(cacheFolder(), folder)
  yield* clear
  yield* makePrivateFolder(draft)
  yield* output(["npm", "install", "--prefix", draft, ...flags, spec], { cwd: draft }).pipe(
    Effect.mapError((cause) => {
      const reason = /ETARGET|E404/.test(cause.message) ? `npm has no ${spec}.` : cause.message
      return new ProcessError({ message: `Could not fetch ${label}: ${reason}`, cause })
    }),
    Effect.andThen(tryFile("create", folder, () => renameSync(join(draft, "node_modules", keep), folder))),
    Effect.ensuring(Effect.ignore(clear)),
  )
})

/** Fetches a package through npm, unless it is in the cache. Safe when several processes ask at once. */
export function fetchPackage(
  cached: Cached,
  progress: Progress = stderrProgress,
): Effect.Effect<void, ProcessError | FileSystemError> {
  const unlessHere = <E>(work: Effect.Effect<void, E>): Effect.Effect<void, E> =>
    Effect.suspend(() => (existsSync(join(cached.folder, cached.proof)) ? Effect.void : work))
  const locked = Effect.scoped(Effect.andThen(lock(`${cached.folder}.lock`), unlessHere(install(cached))))
  return unlessHere(progress(`Fetching ${cached.label}, once...`, locked))
}
