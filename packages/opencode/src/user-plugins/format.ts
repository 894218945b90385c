import { existsSync } from "node:fs"
import { join } from "node:path"
import { isObject, type Json, type JsonObject } from "../json.ts"

/** A plugin runs in the server, in the TUI, or in both. */
export type Half = "server" | "tui"

/** A path for each half that a plugin has. */
export type Halves = Partial<Record<Half, string | undefined>>

/** A plugin of the user's, with the path in the instance by which each config lists it. */
export interface LinkedPlugin extends Halves {
  readonly name: string
  readonly options?: JsonObject | undefined
}

/** How one generation finds the halves of a plugin. */
export interface PluginFormat {
  /** The module of each half in a folder. With `asFiles`, OpenCode finds them there only once it is published. */
  modulesIn(folder: string, manifest: JsonObject): Halves & { readonly asFiles?: boolean }
  /** Finishes "It looks for". */
  readonly looksFor: string
  /** What a TUI half is called, without its extension, in a folder that has no package.json. */
  readonly tuiModule: string
  /** Whether it passes over, without a word, a server half that is a link to outside its folder. */
  readonly refusesLinks?: boolean
  /** Whether a folder in a project's `.opencode/plugins` is loaded, and not only a file. */
  readonly discoversFolders: boolean
}

const targetOf = (value: Json | undefined): string | undefined =>
  typeof value === "string" ? value : isObject(value) ? targetOf(value.bun ?? value.import ?? value.default) : undefined

/** The module that a package exports under a subpath, such as `./tui` or `.`. */
export const exported = ({ exports }: JsonObject, subpath: string): string | undefined =>
  targetOf(isObject(exports) ? exports[subpath] : undefined) ?? (subpath === "." ? targetOf(exports) : undefined)

/** A package's `main`. */
export const mainOf = ({ main }: JsonObject): string | undefined => targetOf(main)

/** The module in a folder that has this name, with any extension. */
export const moduleNamed = (folder: string, name: string): string | undefined =>
  ["ts", "tsx", "js", "jsx", "mjs", "cjs"].map((end) => `${name}.${end}`).find((file) => existsSync(join(folder, file)))

/** The entries that a config needs for one half of some plugins, as `[path, options]` where there are options. */
export const configEntries = (plugins: ReadonlyArray<LinkedPlugin>, half: Half): Array<Json> =>
  plugins.flatMap(({ [half]: path, options }) => (path === undefined ? [] : [options ? [path, options] : path]))
