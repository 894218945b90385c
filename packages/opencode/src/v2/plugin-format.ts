import { statSync } from "node:fs"
import { basename, join, resolve } from "node:path"
import { type FileSystemError, pathOf } from "@drive/process"
import * as Effect from "effect/Effect"
import { readConfigFile } from "../config-file.ts"
import type { ConfigError } from "../errors.ts"
import { isObject, type Json } from "../json.ts"
import { exported, type Half, mainOf, moduleNamed, type PluginFormat } from "../user-plugins/format.ts"
import type { Problem } from "../validate.ts"

/** How v2 finds the halves of a plugin. */
export const pluginFormat: PluginFormat = {
  modulesIn: (folder, manifest) => {
    if (manifest.name !== undefined && manifest.exports !== undefined)
      return { server: exported(manifest, "./server") ?? exported(manifest, "."), tui: exported(manifest, "./tui") }
    const server = moduleNamed(folder, "server") ?? moduleNamed(folder, "index")
    const main = server === undefined ? mainOf(manifest) : undefined
    return { server: server ?? main, tui: moduleNamed(folder, "tui"), asFiles: main !== undefined }
  },
  looksFor: 'the exports ".", "./server" and "./tui" of a named package, "main", or the modules index and tui',
  tuiModule: "tui",
  refusesLinks: true,
  discoversFolders: true,
}

/** An entry of a list of plugins as v2 spells it, with `[name, options]` as an object. */
export const pluginEntry = (entry: Json): Json =>
  Array.isArray(entry) ? { package: entry[0] as Json, options: entry[1] as Json } : entry

/**
 * The entries of a list that v2 passes over without a word: a file, as v1's plugins often are, and a folder that lacks
 * the half. Relative paths start from `folder`.
 */
export const passedOver = Effect.fnUntraced(function* (
  list: Json | undefined,
  { half, folder, key }: { readonly half: Half; readonly folder: string; readonly key: string },
): Effect.fn.Return<Array<Problem>, ConfigError | FileSystemError> {
  const problems: Array<Problem> = []
  for (const entry of Array.isArray(list) ? list.map(pluginEntry) : []) {
    const given = isObject(entry) ? entry.package : entry
    if (typeof given !== "string" || !/^(\.{0,2}|file:\/\/)\//.test(given)) continue
    const path = given.startsWith("file:") ? pathOf(given) : resolve(folder, given)
    const found = statSync(path, { throwIfNoEntry: false })
    if (found === undefined) continue
    const modules = found.isFile()
      ? {}
      : pluginFormat.modulesIn(path, yield* readConfigFile(join(path, "package.json")))
    if (modules[half] !== undefined && !(half === "server" && modules.asFiles)) continue
    const wanted = half === "tui" ? 'a module tui or the export "./tui"' : 'a module index or the export "."'
    const message = `The plugin ${basename(path)} is not a folder with ${wanted}, as v2 needs. Is it written for v1?`
    problems.push({ path: [key], message })
  }
  return problems
})
