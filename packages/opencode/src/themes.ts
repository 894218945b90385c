import { existsSync, readFileSync } from "node:fs"
import { basename, extname, join, relative, resolve } from "node:path"
import { type FileSystemError, listFolder, readText, tryFile, writeAtomic } from "@drive/process"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { configFolders, parseConfig, readConfigFile } from "./config-file.ts"
import type { Layout } from "./environment.ts"
import { ConfigError } from "./errors.ts"
import { isObject, stableJson } from "./json.ts"
import type { InstanceSetup } from "./generation.ts"
import { namesMissingFrom } from "./probe.ts"
import { didYouMean, sentences } from "./suggest.ts"
import { isKnownRelease } from "./versions.ts"

/** The themes that come with OpenCode. */
export const builtInThemes: ReadonlyArray<string> = `opencode system aura ayu carbonfox catppuccin catppuccin-frappe
  catppuccin-macchiato cobalt2 cursor dracula everforest flexoki github gruvbox kanagawa lucent-orng material matrix
  mercury monokai nightowl nord one-dark orng osaka-jade palenight rosepine solarized synthwave84 tokyonight vercel
  vesper zenburn`.split(/\s+/)

/** The colours that every built-in theme gives, in the format that both generations read. */
export const themeColors: ReadonlyArray<string> = `background backgroundPanel backgroundElement
  primary secondary accent error warning success info text textMuted border borderActive borderSubtle
  diffAdded diffRemoved diffContext diffHunkHeader diffHighlightAdded diffHighlightRemoved diffAddedBg diffRemovedBg
  diffContextBg diffLineNumber diffAddedLineNumberBg diffRemovedLineNumberBg markdownHeading markdownLink
  markdownLinkText markdownCode markdownBlockQuote markdownEmph markdownText markdownHorizontalRule markdownListItem
  markdownListEnumeration markdownImage markdownImageText markdownCodeBlock syntaxComment syntaxKeyword syntaxFunction
  syntaxVariable syntaxString syntaxNumber syntaxType syntaxOperator syntaxPunctuation`.split(/\s+/)

/** A theme by its name, or one from a file. */
export interface Theme {
  readonly name: string
  /** The JSON of a theme from a file. */
  readonly content?: string
  /** The absolute path of that file. */
  readonly path?: string
}

/** Whether the value of `--theme` is the path of a file, and not a name. */
export const isThemePath = (text: string): boolean => /\.jsonc?$|\//i.test(text)

/** Reads the value of `--theme`: a name, or the path of a file, which gives the theme its name. */
export const readTheme = Effect.fnUntraced(function* (
  text: string,
): Effect.fn.Return<Theme, ConfigError | FileSystemError> {
  if (!isThemePath(text)) return { name: text }
  const content = stableJson(yield* parseConfig(yield* readText(text), text))
  return { name: basename(text, extname(text)), content, path: resolve(text) }
})

/** The project file through which OpenCode finds a theme, if it needs one. */
export const themeFiles = ({ name, content }: Theme): Record<string, string> =>
  content === undefined ? {} : { [`.opencode/themes/${name}.json`]: content }

const themeFolders = (layout: Layout): ReadonlyArray<string> =>
  configFolders(layout).map((folder) => join(folder, "themes"))

/** Puts a theme from a file where OpenCode finds it, and gives the name to choose it by. The project stays as it is. */
export const installTheme = Effect.fnUntraced(function* (
  layout: Layout,
  { name, content }: Theme,
): Effect.fn.Return<string, FileSystemError> {
  if (content === undefined) return name
  // A theme of that name in any other folder would win.
  const taken = themeFolders(layout)
    .slice(1)
    .some((folder) => existsSync(join(folder, `${name}.json`)))
  const free = taken ? `${name}-file` : name
  return yield* Effect.as(writeAtomic(join(layout.config, "themes", `${free}.json`), content), free)
})

/** Names the colours that a theme's file lacks, if it lacks any. OpenCode's own error over one does not. */
export const lackingColors = (layout: Layout, name: string): Effect.Effect<string> =>
  Effect.gen(function* () {
    const file = themeFolders(layout)
      .map((folder) => join(folder, `${name}.json`))
      .findLast((path) => existsSync(path))
    const { theme } = file === undefined ? {} : yield* readConfigFile(file)
    const lacking = isObject(theme) ? themeColors.filter((color) => !(color in theme)) : []
    return lacking.length === 0 ? "" : `\nThe theme gives no colour for ${lacking.join(", ")}.`
  }).pipe(Effect.orElseSucceed(() => ""))

const parses = (text: string): boolean => Result.isSuccess(Result.try((): unknown => JSON.parse(text)))

/** OpenCode reads every theme file as plain JSON, and one that is not makes it drop them all. */
const checkReadable = Effect.fnUntraced(function* (path: string, name: string) {
  const text = yield* tryFile("read", path, () => readFileSync(path, "utf8"))
  if (parses(text)) return
  yield* readConfigFile(path)
  const cause = text.startsWith("\ufeff")
    ? "a byte order mark"
    : text.trim()
      ? "a comment or a trailing comma"
      : "nothing in it"
  const message = `OpenCode cannot read the theme file ${name}, since it has ${cause}. Save it as plain JSON.`
  yield* new ConfigError({ message })
})

/** Whether a release has a theme. For one that is newer than Drive's list, its binary is searched, if it is one. */
const isBuiltIn = Effect.fnUntraced(function* ({ version, command }: InstanceSetup, name: string) {
  if (builtInThemes.includes(name) || isKnownRelease(version)) return builtInThemes.includes(name)
  // A binary that lacks this one too keeps its names in some other way.
  const missing = yield* namesMissingFrom(command, [name, "tokyonight"])
  return missing?.join() !== name
})

/**
 * Fails for a theme in place of which OpenCode would show its default without a word. `formats` has the top-level key
 * of each kind of theme file that this generation reads.
 */
export const checkTheme = Effect.fnUntraced(function* (
  setup: InstanceSetup,
  name: string,
  formats: ReadonlyArray<string>,
): Effect.fn.Return<void, ConfigError | FileSystemError> {
  const files: Array<string> = []
  for (const folder of themeFolders(setup.layout))
    for (const file of yield* listFolder(folder)) if (file.endsWith(".json")) files.push(join(folder, file))
  if (name !== "opencode") for (const file of files) yield* checkReadable(file, relative(setup.layout.home, file))
  const file = files.findLast((path) => basename(path, ".json") === name)
  if (file !== undefined) {
    const json = yield* readConfigFile(file)
    if (formats.some((key) => key in json)) return
    const why =
      "base" in json ? "is in v2's format, which v1 cannot read" : 'is not a theme: it has neither "theme" nor "base"'
    return yield* new ConfigError({ message: `${basename(file)} ${why}.` })
  }
  if (yield* isBuiltIn(setup, name)) return
  const names = [...builtInThemes, ...files.map((each) => basename(each, ".json"))]
  const own = `A theme of your own goes in .opencode/themes/${name}.json.`
  yield* new ConfigError({ message: sentences(`Unknown theme "${name}".`, didYouMean(name, names), own) })
})
