import { existsSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"
import { cacheFolder, fetchPackage } from "./cache.ts"
import { ProcessError } from "./errors.ts"
import { ancestors } from "./files.ts"

/** A large package that only some work needs. It is not installed with Drive, but fetched the first time. */
export interface OnDemand {
  /** What the user knows it as. */
  readonly label: string
  /** Its folder, if that version is installed beside Drive or is in the cache. */
  readonly find: () => string | undefined
  /** Its folder, after fetching it if need be. */
  readonly fetch: Effect.Effect<string, ProcessError>
}

function hasVersion(folder: string, version: string): boolean {
  const manifest = join(folder, "package.json")
  return existsSync(manifest) && readFileSync(manifest, "utf8").match(/"version":\s*"(.*?)"/)?.[1] === version
}

/** Describes such a package. Nothing is read or fetched yet. */
export function onDemand(label: string, name: string, version: string): OnDemand {
  const spec = `${name}@${version}`
  const cached = (): string => join(cacheFolder(), "packages", encodeURIComponent(spec), "node_modules")
  const find = (): string | undefined =>
    [...ancestors(dirname(fileURLToPath(import.meta.url))).map((folder) => join(folder, "node_modules")), cached()]
      .map((folder) => join(folder, name))
      .find((folder) => hasVersion(folder, version))
  const advice = `Drive fetches it once. To work offline, first run "opencode-drive doctor --fetch", or install ${spec} beside Drive.`
  const fetch = Effect.suspend(() => {
    const found = find()
    if (found !== undefined) return Effect.succeed(found)
    const fetching = fetchPackage({ label, spec, keep: ".", folder: cached(), proof: `${name}/package.json` })
    return Effect.mapBoth(fetching, {
      onSuccess: () => join(cached(), name),
      onFailure: (cause) => new ProcessError({ message: `${cause.message}\n${advice}`, cause }),
    })
  })
  // Work that runs side by side waits for one fetch, and the user is told of it once.
  return { label, find, fetch: Semaphore.makeUnsafe(1).withPermit(fetch) }
}
