import { existsSync, readFileSync, renameSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import { type FileSystemError, lock, makePrivateFolder, output, removeInside, tryFile } from "@drive/process"
import * as Effect from "effect/Effect"
import { OpenCodeError } from "./errors.ts"

/** The release that Drive is tested on, and runs when it finds no other. */
export const pinnedVersion = "2.2.5"

/** The same, for a program that asks for v1. */
export const pinnedV1Version = "1.19.5"

/** Whether text names a release, such as `2.1.2`. */
export const isVersion = (text: string): boolean => /^\d+\.\d+\.\d+(-[\w.-]+)?$/.test(text)

/** Where fetched releases are kept, for every instance of this user's. */
export const cacheFolder = (): string => join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "opencode-drive")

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

/** The one npm package that holds a release's program for this machine. */
function platformPackage(version: string): string {
  const { platform, arch } = process
  const linux = platform === "linux"
  const baseline = linux && arch === "x64" && !readFileSync("/proc/cpuinfo", "utf8").includes(" avx2")
  const musl = linux && existsSync(`/lib/ld-musl-${arch === "x64" ? "x86_64" : "aarch64"}.so.1`)
  const family = version.startsWith("1.") ? "opencode" : "@opencode/cli"
  return `${family}-${platform}-${arch}${baseline ? "-baseline" : ""}${musl ? "-musl" : ""}`
}

const install = Effect.fnUntraced(function* (
  version: string,
  folder: string,
): Effect.fn.Return<void, OpenCodeError | FileSystemError> {
  const draft = `${folder}.draft`
  const clear = removeInside(cacheFolder(), draft)
  const name = platformPackage(version)
  const flags = ["--ignore-scripts", "--no-save", "--no-audit", "--no-fund", "--global=false", "--loglevel=error"]
  yield* clear
  yield* makePrivateFolder(draft)
  yield* output(["npm", "install", "--prefix", draft, ...flags, `${name}@${version}`], { cwd: draft }).pipe(
    Effect.mapError((cause) => {
      const reason = /ETARGET|E404/.test(cause.message) ? `npm has no ${name}@${version}.` : cause.message
      return new OpenCodeError({ message: `Could not fetch OpenCode ${version}: ${reason}`, cause })
    }),
    Effect.andThen(tryFile("create", folder, () => renameSync(join(draft, "node_modules", name), folder))),
    Effect.ensuring(Effect.ignore(clear)),
  )
})

/** The path of a release's program, fetched through npm the first time. Safe when several processes ask at once. */
export const fetchRelease = Effect.fnUntraced(function* (
  version: string,
  progress: Progress = stderrProgress,
): Effect.fn.Return<string, OpenCodeError | FileSystemError> {
  const folder = join(cacheFolder(), "releases", version)
  const program = join(folder, "bin", "opencode")
  if (existsSync(program)) return program
  const once = Effect.suspend(() =>
    existsSync(program) ? Effect.void : Effect.andThen(removeInside(cacheFolder(), folder), install(version, folder)),
  )
  yield* progress(`Fetching OpenCode ${version}, once...`, Effect.scoped(Effect.andThen(lock(`${folder}.lock`), once)))
  return program
})
