import { existsSync } from "node:fs"
import { join, posix } from "node:path"
import {
  type GenerationNumber,
  type FindError,
  isObject,
  type JsonObject,
  projectPluginFolders,
  readConfigFile,
} from "@drive/opencode"
import { type FileSystemError, listFolder, type ProcessError } from "@drive/process"
import * as Effect from "effect/Effect"
import type { Build } from "../build.ts"
import { digest } from "../digest.ts"
import { askGit, type Repository } from "../git/repository.ts"
import { readJson, type Tree } from "../git/tree.ts"
import { openWorktree } from "../git/worktrees.ts"
import type { Revision } from "../manifest.ts"
import { entriesOf, packageRecipe, projectRecipe } from "./plugin-install.ts"

/** Where a repository keeps plugins: as a package, or in a project's `.opencode`. `folder` starts at its root. */
export interface PluginPlace {
  readonly kind: "package" | "project"
  readonly folder: string
}

const pluginFolders = projectPluginFolders.map((name) => `.opencode/${name}`)

const hasExport = ({ exports }: JsonObject, name: string): boolean => isObject(exports) && name in exports

/** A package of themes may well be called `opencode-…`, so beside themes a name is not enough. */
function isPluginPackage(manifest: JsonObject, files: ReadonlyArray<string>, hasThemes: boolean): boolean {
  const { name, keywords, dependencies, devDependencies, peerDependencies } = manifest
  const isLoadable =
    entriesOf(manifest).length > 0 || files.some((file) => /^(index|server|tui)\.m?[jt]sx?$/.test(file))
  const needsApi = /"@opencode(-ai)?\/plugin"/.test(JSON.stringify([dependencies, devDependencies, peerDependencies]))
  const isNamedSo = !hasThemes && /opencode/i.test(JSON.stringify([name, keywords]))
  return isLoadable && (needsApi || isNamedSo || hasExport(manifest, "./tui"))
}

/** Which kind of plugin a folder holds, or held at the base. One that git ignores is in no tree, so it does not count. */
export const pluginKindIn = Effect.fnUntraced(function* (
  folder: string,
  hasThemes: boolean,
  base: Revision | undefined,
): Effect.fn.Return<PluginPlace["kind"] | undefined, FindError> {
  const ask = (...args: ReadonlyArray<string>): Effect.Effect<string | undefined, ProcessError> =>
    askGit({ root: folder }, ...args)
  const isSeen = (...paths: ReadonlyArray<string>): Effect.Effect<boolean, ProcessError> =>
    paths.some((path) => existsSync(join(folder, path)))
      ? Effect.map(ask("ls-files", "-co", "--exclude-standard", "--", ...paths), (listed) => listed !== "")
      : Effect.succeed(false)
  const manifest = yield* readConfigFile(join(folder, "package.json"))
  if (isPluginPackage(manifest, yield* listFolder(folder), hasThemes) && (yield* isSeen("package.json")))
    return "package"
  return (yield* isSeen(...pluginFolders)) || (base && (yield* ask("ls-tree", base.commit, "--", ...pluginFolders)))
    ? "project"
    : undefined
})

/** The folders that hold a plugin's own code, from the repository's root. */
export const codeOf = ({ kind, folder }: PluginPlace): ReadonlyArray<string> =>
  kind === "package" ? [folder] : pluginFolders.map((name) => posix.join(folder, name))

/** Whether the code of a plugin has a pattern: in the working tree or, if it was deleted there, at the base. */
const mentions = (
  repository: Repository,
  place: PluginPlace,
  base: Revision | undefined,
  pattern: string,
): Effect.Effect<boolean, ProcessError> => {
  const files = codeOf(place).flatMap((folder) =>
    ["**/*.[jt]s", "**/*.[jt]sx", "**/*.m[jt]s", "package.json"].map((name) => `:(glob)${posix.join(folder, name)}`),
  )
  const isThere = codeOf(place).some((folder) => existsSync(join(repository.root, folder)))
  const where = isThere || base === undefined ? ["--untracked", "-e", pattern] : ["-e", pattern, base.commit]
  const grep = ["grep", "--quiet", "-E", ...where, "--", ...files, ":(exclude,glob)**/node_modules/**"]
  return Effect.map(askGit(repository, ...grep), (found) => found !== undefined)
}

/** The generation that a plugin is written for: by the package that it imports or, with none, by v2's `setup`. */
export const pluginGeneration = Effect.fnUntraced(function* (
  repository: Repository,
  place: PluginPlace,
  base: Revision | undefined,
): Effect.fn.Return<GenerationNumber, ProcessError> {
  if (yield* mentions(repository, place, base, "@opencode/plugin")) return 2
  if (yield* mentions(repository, place, base, "@opencode-ai/plugin")) return 1
  return (yield* mentions(repository, place, base, "setup *[(:,}]")) ? 2 : 1
})

/** Whether a tree has any of a plugin's code. */
const hasPlugin = ({ files }: Tree, place: PluginPlace): boolean =>
  place.kind === "package"
    ? files.has(posix.join(place.folder, "package.json"))
    : [...files.keys()].some((path) => codeOf(place).some((folder) => path.startsWith(`${folder}/`)))

/** An OpenCode with the plugin of a tree, or alone if the tree has none. */
export const pluginBuild = Effect.fnUntraced(function* (
  tree: Tree,
  place: PluginPlace,
  { host, version, label }: { readonly host: Build; readonly version: string; readonly label: string },
): Effect.fn.Return<Build, FindError | FileSystemError> {
  if (!hasPlugin(tree, place))
    return { ...host, open: Effect.map(host.open, ({ program }) => ({ program, plugins: [] })) }
  const manifest = yield* readJson(tree, posix.join(place.folder, "package.json"))
  const recipe =
    place.kind === "package"
      ? packageRecipe(tree, place.folder, manifest, label)
      : yield* projectRecipe(tree, place.folder, { label, v1: host.generation === 1 ? version : undefined })
  const path = place.kind === "package" ? place.folder : posix.join(place.folder, ".opencode")
  const plugins = Effect.map(openWorktree(tree, recipe), (root) => [join(root, path)])
  return {
    ...host,
    // A plugin may import any file of its repository.
    digest: digest(host.digest, place, recipe.key, [...tree.files]),
    open: Effect.zipWith(host.open, plugins, ({ program }, loaded) => ({ program, plugins: loaded })),
  }
})
