import { existsSync } from "node:fs"
import { join, resolve } from "node:path"
import { type FileSystemError, which } from "@drive/process"
import * as Effect from "effect/Effect"
import { cacheFolder } from "./cache.ts"
import { readConfigFile } from "./config-file.ts"
import { type ConfigError, OpenCodeError } from "./errors.ts"
import { isObject } from "./json.ts"

/** How to run a checkout of OpenCode from its source. */
export interface Launch {
  readonly command: readonly [string, ...ReadonlyArray<string>]
  readonly env: Readonly<Record<string, string>>
  readonly generation: 1 | 2
  readonly checkout: string
}

const packages = { 2: "packages/cli", 1: "packages/opencode" } as const

const entryOf = (root: string, generation: 1 | 2): string => join(root, packages[generation], "src", "index.ts")

/** The path of Bun, which a checkout is installed and run with. */
export const findBun: Effect.Effect<string, OpenCodeError> = Effect.suspend(() => {
  const bun = which("bun")
  return bun === undefined
    ? new OpenCodeError({
        message: "Running OpenCode from source needs Bun on PATH. Install it with: npm install -g bun",
      })
    : Effect.succeed(bun)
})

/** The generation of the checkout in a folder. Some have both entries, and then their `dev` script says which is meant. */
export const checkoutGeneration = Effect.fnUntraced(function* (
  root: string,
): Effect.fn.Return<1 | 2, OpenCodeError | ConfigError | FileSystemError> {
  const [first, second] = ([2, 1] as const).filter((generation) => existsSync(entryOf(root, generation)))
  if (first === undefined) {
    const message = `${root} is not a checkout of OpenCode: it has neither ${entryOf("", 2)} nor ${entryOf("", 1)}.`
    return yield* new OpenCodeError({ message })
  }
  const { scripts } = yield* readConfigFile(join(root, "package.json"))
  const dev = isObject(scripts) && typeof scripts.dev === "string" ? scripts.dev : ""
  return second !== undefined && dev.includes(packages[second]) ? second : first
})

/** The launch of a checkout whose dependencies are installed. */
export const launchCheckout = Effect.fnUntraced(function* (
  path: string,
): Effect.fn.Return<Launch, OpenCodeError | ConfigError | FileSystemError> {
  const root = resolve(path)
  const generation = yield* checkoutGeneration(root)
  const bun = yield* findBun
  if (!existsSync(join(root, "node_modules")))
    return yield* new OpenCodeError({ message: `${root} has no dependencies installed. Run "bun install" there.` })
  // A checkout's bunfig.toml preloads the compiler of its JSX, but Bun reads that file only in the working folder.
  const preload = [packages[generation], "packages/tui", "."]
    .flatMap((folder) =>
      ["js", "ts"].map((extension) => ({
        modules: join(root, folder, "node_modules"),
        file: join(root, folder, `node_modules/@opentui/solid/scripts/preload.${extension}`),
      })),
    )
    .find(({ file }) => existsSync(file))
  const flags = ["--no-install", "--conditions=browser", ...(preload ? [`--preload=${preload.file}`] : [])]
  return {
    generation,
    checkout: root,
    command: [bun, ...flags, entryOf(root, generation)],
    env: {
      // For the processes that OpenCode starts from its own source.
      BUN_OPTIONS: flags.map((flag) => JSON.stringify(flag)).join(" "),
      // Each instance has a new home, where Bun would find nothing that it compiled before.
      BUN_RUNTIME_TRANSPILER_CACHE_PATH: join(cacheFolder(), "bun"),
      // Compiled JSX may look for its runtime from the project's folder.
      ...(preload && { NODE_PATH: preload.modules }),
    },
  }
})
