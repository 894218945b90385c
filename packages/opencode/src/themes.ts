import { basename, join } from "node:path"
import { type FileSystemError, listFolder } from "@drive/process"
import * as Effect from "effect/Effect"
import type { Layout } from "./environment.ts"
import { ConfigError } from "./errors.ts"
import { didYouMean } from "./suggest.ts"

/** The themes that come with OpenCode. */
export const builtInThemes: ReadonlyArray<string> = `opencode system aura ayu carbonfox catppuccin catppuccin-frappe
  catppuccin-macchiato cobalt2 cursor dracula everforest flexoki github gruvbox kanagawa lucent-orng material matrix
  mercury monokai nightowl nord one-dark orng osaka-jade palenight rosepine solarized synthwave84 tokyonight vercel
  vesper zenburn`.split(/\s+/)

/** Fails unless a theme is built in or has a file in the instance. OpenCode would show its default without a word. */
export const checkTheme = Effect.fnUntraced(function* (
  layout: Layout,
  name: string,
): Effect.fn.Return<void, ConfigError | FileSystemError> {
  const folders = [layout.config, join(layout.project, ".opencode")].map((folder) => join(folder, "themes"))
  const files = (yield* Effect.forEach(folders, listFolder)).flat().filter((file) => file.endsWith(".json"))
  const names = [...builtInThemes, ...files.map((file) => basename(file, ".json"))]
  if (names.includes(name)) return
  const own = `A theme of your own goes in .opencode/themes/${name}.json.`
  yield* new ConfigError({ message: `Unknown theme "${name}". ${didYouMean(name, names)} ${own}` })
})
