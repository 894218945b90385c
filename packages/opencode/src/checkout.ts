import { existsSync } from "node:fs"
import { join, resolve } from "node:path"
import type { FileSystemError } from "@drive/process"
import * as Effect from "effect/Effect"
import { pluginFile } from "./assets.ts"
import { findBun } from "./bun.ts"
import { cacheFolder } from "./cache.ts"
import { readConfigFile } from "./config-file.ts"
import { type ConfigError, OpenCodeError } from "./errors.ts"
import { isObject, type JsonObject } from "./json.ts"
import { generationFacts, type GenerationNumber, generationNumbers } from "./versions.ts"

/** How to run a checkout of OpenCode from its source. */
export interface Launch {
  readonly command: readonly [string, ...ReadonlyArray<string>]
  readonly env: Readonly<Record<string, string>>
  readonly generation: GenerationNumber
  readonly checkout: string
}

const entryFile = (generation: GenerationNumber): string => `${generationFacts[generation].entryWorkspace}/src/index.ts`

const devScript = ({ scripts }: JsonObject): string =>
  isObject(scripts) && typeof scripts.dev === "string" ? scripts.dev : ""

/**
 * The generation of a checkout, from its package.json and the files that it has; undefined if it is no checkout. Most
 * have both entries, and then their `dev` script says which is meant.
 */
export function checkoutGeneration(manifest: JsonObject, has: (path: string) => boolean): GenerationNumber | undefined {
  const [first, second] = generationNumbers.filter((generation) => has(entryFile(generation)))
  return second !== undefined && devScript(manifest).includes(generationFacts[second].entryWorkspace) ? second : first
}

/** The error for a folder or a commit that has neither entry. */
export const notACheckout = (what: string): OpenCodeError =>
  new OpenCodeError({
    message: `${what} is not a checkout of OpenCode: it has neither ${entryFile(2)} nor ${entryFile(1)}.`,
  })

/** The `--conditions` of the `dev` script. One that names no file hands over to its workspace's script. */
function conditionsOf(root: JsonObject, workspace: JsonObject): ReadonlyArray<string> {
  const script = devScript(devScript(root).includes("index.ts") ? root : workspace)
  return Array.from(script.matchAll(/--conditions[= ]+([\w-]+)/g), ([, name]) => `--conditions=${name}`)
}

/** With these Bun, like a release, reads neither the bunfig.toml nor the .env of the project that it runs in. */
export const plainBunFlags = ["--no-install", "--no-env-file", "--config=/dev/null"] as const

/** Where Bun and Drive's preload keep what they have compiled of checkouts. */
export const compiledFolder = (): string => join(cacheFolder(), "compiled")

/** The launch of a checkout whose dependencies are installed: as its `dev` script does it, but from any folder. */
export const launchCheckout = Effect.fnUntraced(function* (
  path: string,
): Effect.fn.Return<Launch, OpenCodeError | ConfigError | FileSystemError> {
  const root = resolve(path)
  const manifest = yield* readConfigFile(join(root, "package.json"))
  const generation = checkoutGeneration(manifest, (file) => existsSync(join(root, file)))
  if (generation === undefined) return yield* notACheckout(root)
  if (!existsSync(join(root, "node_modules")))
    return yield* new OpenCodeError({ message: `${root} has no dependencies installed. Run "bun install" there.` })
  const workspace = yield* readConfigFile(join(root, generationFacts[generation].entryWorkspace, "package.json"))
  return {
    generation,
    checkout: root,
    command: [
      yield* findBun(manifest),
      ...plainBunFlags,
      `--preload=${pluginFile("checkout-preload.js")}`,
      ...conditionsOf(manifest, workspace),
      join(root, entryFile(generation)),
    ],
    // Each instance has a new home, where Bun would find nothing that it compiled before.
    env: { BUN_RUNTIME_TRANSPILER_CACHE_PATH: compiledFolder() },
  }
})
