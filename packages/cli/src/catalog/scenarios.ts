import { resolve } from "node:path"
import { pathToFileURL } from "node:url"
import { CaptureError, checkFlows, digest, type Flow } from "@drive/capture"
import { readText } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Esbuild from "esbuild"
import { distFile } from "../dist.ts"
import { loadEsbuild } from "../programs/compilers.ts"
import { loadDefault } from "../programs/load.ts"

/** Which flows a command runs. */
export interface ScenarioFlags {
  readonly scenarios?: string | undefined
  readonly add?: ReadonlyArray<string> | undefined
}

/** What stands for OpenCode's flows where a file's path would. */
const builtIn = "opencode-drive/flows"
const builtInModule = (): string => distFile(`host/modules/${builtIn}.js`)

/** The path of the module that a loaded flow came from. */
export const moduleOf = ({ origin }: Flow): string =>
  origin === undefined || origin.file === builtIn ? builtInModule() : origin.file

/** OpenCode's flows are built already, and load without the hooks that compile a user's. */
const importFlows = (path: string, edition: number): Effect.Effect<unknown, unknown> =>
  path === builtInModule()
    ? Effect.promise(async () => ((await import(pathToFileURL(path).href)) as { readonly default: unknown }).default)
    : loadDefault(path, edition)

/** The flows of a scenarios file. */
export const loadFlows = (path: string, edition = 0): Effect.Effect<ReadonlyArray<Flow>, unknown> =>
  Effect.flatMap(importFlows(path, edition), (exported) =>
    Effect.mapError(checkFlows(exported), (cause) => new CaptureError({ message: `${path}: ${cause.message}`, cause })),
  )

/** Modules of Node's through which nothing comes in from outside. */
const selfContained = /^(effect|opencode-drive)(\/|$)|^(node:)?(assert|buffer|events|path|url|util)(\/|$)/

/**
 * A module with all that it imports, and the variables that it names. Undefined if it can read files, run programs or
 * use the network, since then nothing here shows all that goes into its flows.
 */
const codeOf = (path: string, { build }: typeof Esbuild): Effect.Effect<unknown> =>
  Effect.promise(async () => {
    const options = {
      bundle: true,
      platform: "node",
      format: "esm",
      write: false,
      metafile: true,
      logLevel: "silent",
    } as const
    const built = await build({
      ...options,
      entryPoints: [path],
      external: ["effect", "opencode-drive"],
      minifyWhitespace: true,
    }).catch(() => undefined)
    const text = built?.outputFiles[0]?.text
    const imports = Object.values(built?.metafile.outputs ?? {}).flatMap((output) => output.imports)
    if (
      text === undefined ||
      !imports.every((each) => selfContained.test(each.path)) ||
      /\b(fetch|import|require)\(/.test(text)
    )
      return undefined
    const words = new Set(text.includes("process") ? text.match(/\w+/g) : [])
    return [
      text,
      Object.entries(process.env)
        .filter(([name]) => name.length > 1 && words.has(name))
        .toSorted(([a], [b]) => a.localeCompare(b)),
    ]
  })

const loadFile = Effect.fnUntraced(function* (
  file: string,
  withDigest: boolean,
  edition: number,
): Effect.fn.Return<Array<Flow>, unknown> {
  const flows = yield* loadFlows(file === builtIn ? builtInModule() : file, edition)
  const code = withDigest ? (file === builtIn ? file : yield* codeOf(file, yield* loadEsbuild)) : undefined
  const origin = { file, digest: code === undefined ? undefined : digest(code, yield* readText(distFile("build-id"))) }
  return flows.map((flow) => Object.assign({}, flow, { origin }))
})

/**
 * The flows that some flags name, and those flags with absolute paths. `cached` prepares them for the review cache, and
 * a new `edition` reads their files again.
 */
export const loadScenarios = Effect.fnUntraced(function* (
  { scenarios, add = [] }: ScenarioFlags,
  { cached = false, edition = 0 } = {},
): Effect.fn.Return<{ readonly flows: ReadonlyArray<Flow>; readonly flags: ReadonlyArray<string> }, unknown> {
  const [main, added] = [scenarios && resolve(scenarios), [...new Set(add.map((file) => resolve(file)))]]
  const flows = yield* Effect.forEach([main ?? builtIn, ...added], (file) => loadFile(file, cached, edition))
  const flags = [...(main ? ["--scenarios", main] : []), ...added.flatMap((file) => ["--add", file])]
  return { flows: yield* checkFlows(flows.flat()), flags }
})
