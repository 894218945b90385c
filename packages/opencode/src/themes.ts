import { existsSync } from "node:fs"
import { basename, join } from "node:path"
import { type FileSystemError, listFolder } from "@drive/process"
import * as Effect from "effect/Effect"
import { readConfigFile } from "./config-file.ts"
import type { Layout } from "./environment.ts"
import { ConfigError } from "./errors.ts"
import type { GenerationNumber } from "./program.ts"
import { didYouMean } from "./suggest.ts"

/** The themes that come with OpenCode. */
export const builtInThemes: ReadonlyArray<string> = `opencode system aura ayu carbonfox catppuccin catppuccin-frappe
  catppuccin-macchiato cobalt2 cursor dracula everforest flexoki github gruvbox kanagawa lucent-orng material matrix
  mercury monokai nightowl nord one-dark orng osaka-jade palenight rosepine solarized synthwave84 tokyonight vercel
  vesper zenburn`.split(/\s+/)

const checkFile = Effect.fnUntraced(function* (path: string, generation: GenerationNumber) {
  const json = yield* readConfigFile(path)
  if ("theme" in json || ("base" in json && generation === 2)) return
  const why =
    "base" in json ? "is in v2's format, which v1 cannot read" : 'is not a theme: it has neither "theme" nor "base"'
  yield* new ConfigError({ message: `${basename(path)} ${why}.` })
})

/**
 * Fails for a theme in place of which OpenCode would show its default without a word. Unless `tabled`, a name with no
 * file may be one that a later release has.
 */
export const checkTheme = Effect.fnUntraced(function* (
  layout: Layout,
  name: string,
  { generation, tabled }: { readonly generation: GenerationNumber; readonly tabled: boolean },
): Effect.fn.Return<void, ConfigError | FileSystemError> {
  const folders = [layout.config, join(layout.project, ".opencode")].map((folder) => join(folder, "themes"))
  const file = folders.map((folder) => join(folder, `${name}.json`)).findLast((path) => existsSync(path))
  if (file !== undefined) return yield* checkFile(file, generation)
  if (builtInThemes.includes(name) || !tabled) return
  const files = (yield* Effect.forEach(folders, listFolder)).flat().filter((each) => each.endsWith(".json"))
  const names = [...builtInThemes, ...files.map((each) => basename(each, ".json"))]
  const own = `A theme of your own goes in .opencode/themes/${name}.json.`
  yield* new ConfigError({ message: `Unknown theme "${name}". ${didYouMean(name, names)} ${own}` })
})
