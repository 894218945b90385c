// OpenCode gets each plugin through a link in the instance's home. The plugin then runs from where it is, with its own
// dependencies, while no path of the user's reaches the screen.
import { existsSync, mkdirSync, statSync, symlinkSync, writeFileSync } from "node:fs"
import { basename, dirname, extname, join, resolve } from "node:path"
import { type FileSystemError, listFolder, removeInside, tryFile } from "@drive/process"
import * as Effect from "effect/Effect"
import { readConfigFile } from "../config-file.ts"
import type { Layout } from "../environment.ts"
import { ConfigError, type OpenCodeError } from "../errors.ts"
import { isObject, type Json, type JsonObject } from "../json.ts"
import { findPlugin, type PluginChoice, projectPluginFolders } from "./find.ts"
import type { Half, Halves, LinkedPlugin, PluginFormat } from "./format.ts"

/** A plugin where the user has it: a folder that OpenCode can be given whole, or else only its modules. */
interface Found extends LinkedPlugin {
  readonly folder?: string | undefined
}

type Finding<A> = Effect.Effect<A, ConfigError | FileSystemError>

const halves: ReadonlyArray<Half> = ["server", "tui"]
const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() === true
const isEmpty = ({ server, tui }: Halves): boolean => server === undefined && tui === undefined

const halfOf = (file: string): Half => (/(^|[._-])tui\.\w+$|\.[jt]sx$/.test(basename(file)) ? "tui" : "server")

/** The plugin in a file or a folder. A folder that holds none has no halves. */
function pluginAt(format: PluginFormat, path: string, half: Half = halfOf(path)): Finding<Found> {
  if (!isFolder(path)) {
    const stem = basename(path, extname(path))
    return Effect.succeed({ name: /^(index|server|tui)$/.test(stem) ? basename(dirname(path)) : stem, [half]: path })
  }
  return Effect.map(readConfigFile(join(path, "package.json")), (manifest) => {
    const { asFiles, server, tui } = format.modulesIn(path, manifest)
    return {
      name: typeof manifest.name === "string" ? manifest.name : basename(path),
      folder: asFiles ? undefined : path,
      server: server && resolve(path, server),
      tui: tui && resolve(path, tui),
    }
  })
}

/** The TUI plugins that a `tui.json` lists by a relative path. */
const listedIn = (format: PluginFormat, file: string): Finding<ReadonlyArray<Found>> =>
  Effect.flatMap(readConfigFile(file), ({ plugin }) => {
    const entries = (Array.isArray(plugin) ? plugin : []).map((entry: Json) => [entry].flat() as ReadonlyArray<Json>)
    return Effect.forEach(
      entries.filter(([path]) => typeof path === "string" && /^\.\.?\//.test(path)),
      ([path, options]) =>
        Effect.map(pluginAt(format, resolve(dirname(file), path as string), "tui"), (found) => ({
          ...found,
          server: undefined,
          options: isObject(options) ? options : undefined,
        })),
    )
  })

/** What OpenCode would load of a project's `.opencode`, which is at `config`. */
const projectPlugins = Effect.fnUntraced(function* (format: PluginFormat, config: string) {
  const found: Array<Found> = []
  for (const parent of projectPluginFolders.map((name) => join(config, name))) {
    const paths = (yield* listFolder(parent)).toSorted().map((name) => join(parent, name))
    const loaded = paths.filter((path) => (isFolder(path) ? format.discoversFolders : /\.[jt]s$/.test(path)))
    for (const path of loaded) found.push(yield* pluginAt(format, path, "server"))
  }
  for (const file of ["../tui.json", "../tui.jsonc", "tui.json", "tui.jsonc"])
    found.push(...(yield* listedIn(format, join(config, file))))
  return found.filter((plugin) => !isEmpty(plugin))
})

const pluginsOf = Effect.fnUntraced(function* (format: PluginFormat, choice: PluginChoice) {
  const { package: given, options }: { readonly package: string | URL; readonly options?: JsonObject } =
    typeof choice === "string" || choice instanceof URL ? { package: choice } : choice
  const path = yield* findPlugin(given)
  if (basename(path) === ".opencode") return yield* projectPlugins(format, path)
  const found: Found = { ...(yield* pluginAt(format, path)), options }
  if (!isEmpty(found)) return [found]
  return yield* new ConfigError({ message: `OpenCode finds no plugin in ${path}. It looks for ${format.looksFor}.` })
})

/** OpenCode passes over a half whose module is missing. `main` may leave out its extension. */
function checkBuilt(plugin: Found): Effect.Effect<void, ConfigError> {
  const missing = halves.map((half) => plugin[half]).find((file) => file && extname(file) && !existsSync(file))
  const message = `The plugin ${plugin.name} did not load: there is no ${missing}. Does it need to be built?`
  return missing === undefined ? Effect.void : new ConfigError({ message })
}

/** Gives each plugin a name that can be a folder's, and is its alone. One that is given twice loads once. */
function distinct(all: ReadonlyArray<Found>): ReadonlyArray<Found> {
  const byName = new Map<string, Found>()
  for (const plugin of all) {
    if ([...byName.values()].some(({ server, tui }) => server === plugin.server && tui === plugin.tui)) continue
    const stem = plugin.name.replace(/[^\w-]+/g, "-").replace(/^-/, "")
    const name = byName.has(stem) ? `${stem}.${byName.size}` : stem
    byName.set(name, { ...plugin, name })
  }
  return [...byName.values()]
}

/** A lone module gets a folder, in which it has the name that OpenCode looks for. */
function link(format: PluginFormat, root: string, plugin: Found): LinkedPlugin {
  const place = (half: Half): string | undefined => {
    const module = plugin[half]
    if (module === undefined) return undefined
    const folder = join(root, plugin.name + (plugin.folder === undefined && half === "tui" ? ".tui" : ""))
    const needsEntry = plugin.folder === undefined && half === "server" && format.refusesLinks === true
    const name = (half === "tui" ? format.tuiModule : needsEntry ? "linked" : "index") + (extname(module) || ".js")
    const path = plugin.folder === undefined ? join(folder, name) : folder
    mkdirSync(dirname(path), { recursive: true })
    if (!existsSync(path)) symlinkSync(plugin.folder ?? (existsSync(module) ? module : `${module}.js`), path)
    if (needsEntry) writeFileSync(join(folder, "index.js"), `export { default } from "./${name}"\n`)
    return folder
  }
  return { name: plugin.name, options: plugin.options, server: place("server"), tui: place("tui") }
}

/** Finds plugins and links them into an instance. */
export const linkPlugins = Effect.fnUntraced(function* (
  layout: Layout,
  format: PluginFormat,
  choices: ReadonlyArray<PluginChoice>,
): Effect.fn.Return<ReadonlyArray<LinkedPlugin>, ConfigError | OpenCodeError | FileSystemError> {
  if (choices.length === 0) return []
  const found = (yield* Effect.forEach(choices, (choice) => pluginsOf(format, choice))).flat()
  yield* Effect.forEach(found, checkBuilt)
  const root = join(layout.drive, "plugins")
  yield* removeInside(layout.home, root)
  return yield* tryFile("link plugins into", root, () => distinct(found).map((plugin) => link(format, root, plugin)))
})
