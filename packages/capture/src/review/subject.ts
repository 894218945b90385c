import { existsSync, realpathSync, statSync } from "node:fs"
import { basename, dirname, join, relative } from "node:path"
import { type GenerationNumber, checkoutGeneration, isWrapper, pinnedV1Version, readConfigFile } from "@drive/opencode"
import { isInside } from "@drive/process"
import * as Effect from "effect/Effect"
import type { Build } from "../build.ts"
import { distinctThemes } from "../capture.ts"
import { fail } from "../errors.ts"
import { checkoutBuild } from "../git/checkout.ts"
import { defaultBase, findRepository, type Repository, resolveRevision } from "../git/repository.ts"
import type { Tree } from "../git/tree.ts"
import type { Revision } from "../manifest.ts"
import { programSource } from "../source.ts"
import { readTheme, type Theme } from "../theme.ts"
import { codeOf, pluginBuild, pluginGeneration, pluginKindIn, type PluginPlace } from "./plugin.ts"
import type { ReviewError } from "./side.ts"
import { findThemes } from "./themes.ts"

/** What to review. */
export interface SubjectOptions {
  /** An absolute path. */
  readonly folder: string
  /** The commit to compare with; by default, the merge base with the default branch. */
  readonly base?: string | undefined
  /** Names and files, in place of the themes that the folder has. */
  readonly themes?: ReadonlyArray<string> | undefined
  /** What a plugin or a theme runs on; the pinned release by default. */
  readonly opencode?: string | undefined
}

/** A checkout of OpenCode, a plugin or some themes, as they are on disk now. */
export interface Subject {
  /** Such as "the plugin in ~/notify, on OpenCode 2.2.5". */
  readonly description: string
  readonly folder: string
  /** Only themes can be reviewed with none. */
  readonly repository: Repository | undefined
  /** Undefined if there is no commit yet. */
  readonly base: Revision | undefined
  /** The generation, if it is a checkout. */
  readonly checkout?: GenerationNumber | undefined
  /** The themes to compare in, whether or not they have changed. */
  readonly asked: ReadonlyArray<Theme>
  /** The themes that it holds, which are compared if they have changed. */
  readonly found: ReadonlyArray<Theme>
  /** The OpenCode that runs its themes, or how to build the code that it has in a tree. */
  readonly code: Build | ((tree: Tree, label: string) => Effect.Effect<Build, ReviewError>)
  /** The flags with which `reproduce` runs the same OpenCode, if there are any. */
  readonly flags?: ReadonlyArray<string> | undefined
}

/** A folder and those above it, up to the root of its repository. Outside one, `themes` counts as part of its parent. */
function foldersToSearch(folder: string, repository: Repository | undefined): Array<string> {
  const goesUp = repository ? isInside(repository.root, folder) : /^(themes|\.opencode)$/.test(basename(folder))
  return [folder, ...(goesUp ? foldersToSearch(dirname(folder), repository) : [])]
}

const hostOf = (opencode: string | undefined) =>
  Effect.map(programSource(opencode), ({ program, digest, label, flags }) => {
    const volatile = program.checkout !== undefined || isWrapper(program.command)
    const host: Build = { generation: program.generation, digest, volatile, open: Effect.succeed({ program }) }
    return { host, version: program.version, name: `OpenCode ${label}`, flags }
  })

const pluginSubject = Effect.fnUntraced(function* (
  repository: Repository,
  place: PluginPlace,
  base: Revision | undefined,
  opencode: string | undefined,
): Effect.fn.Return<Pick<Subject, "description" | "code">, ReviewError> {
  const onV1 = opencode === undefined && (yield* pluginGeneration(repository, place, base)) === 1
  const { host, version, name } = yield* hostOf(onV1 ? pinnedV1Version : opencode)
  return {
    description: `the plugin in ${join(repository.root, codeOf(place)[0] ?? "")}, on ${name}`,
    code: (tree, label) => {
      // A link may lead out of the tree, to code that changes while the tree does not.
      const hasLink = [...tree.files].some(
        ([path, content]) => content.startsWith("120000") && /\.[cm]?[jt]sx?$|plugins?\/[^/]+$/.test(path),
      )
      return pluginBuild(tree, place, {
        host: { ...host, volatile: host.volatile === true || hasLink },
        version,
        label,
      })
    },
  }
})

const checkoutIn = (root: string): Effect.Effect<GenerationNumber | undefined, ReviewError> =>
  Effect.map(readConfigFile(join(root, "package.json")), (manifest) =>
    checkoutGeneration(manifest, (path) => existsSync(join(root, path))),
  )

const findContents = Effect.fnUntraced(function* (folders: ReadonlyArray<string>, base: Revision | undefined) {
  for (const folder of folders) {
    const found = yield* findThemes(folder)
    const kind = yield* pluginKindIn(folder, found.length > 0, base)
    if (kind !== undefined || found.length > 0) return { folder, kind, found }
  }
  return undefined
})

function baseOf(
  repository: Repository | undefined,
  checkout: GenerationNumber | undefined,
  name: string | undefined,
): Effect.Effect<Revision | undefined, ReviewError> {
  if (repository === undefined)
    return name === undefined
      ? Effect.undefined
      : fail(`There is no git repository here, so there is no revision "${name}".`)
  // v2 is a branch of its own in OpenCode's repository.
  return name === undefined ? defaultBase(repository, checkout === 2 ? ["v2"] : []) : resolveRevision(repository, name)
}

/** Sees what a folder is. */
export const findSubject = Effect.fnUntraced(function* ({
  folder: given,
  base: baseName,
  themes: names = [],
  opencode,
}: SubjectOptions): Effect.fn.Return<Subject, ReviewError> {
  if (!statSync(given, { throwIfNoEntry: false })?.isDirectory()) return yield* fail(`There is no folder ${given}.`)
  const start = realpathSync(given)
  const repository = yield* findRepository(start)
  const checkout = yield* checkoutIn(repository?.root ?? start)
  const base = yield* baseOf(repository, checkout, baseName)
  const contents = checkout ? undefined : yield* findContents(foldersToSearch(start, repository), base)
  const { folder = repository?.root ?? start, kind, found = [] } = contents ?? {}
  const named = yield* Effect.forEach(names, (text) => {
    const own = found.find(({ name }) => name === text)
    return own ? Effect.succeed(own) : readTheme(text)
  })
  const hasCode = checkout !== undefined || kind !== undefined
  const asked = named.length > 0 || hasCode ? yield* distinctThemes(named) : []
  const own = named.length > 0 || found.length === 0 ? [] : yield* distinctThemes(found)
  const shared = { folder, repository, base, asked, found: own }
  if (!hasCode) {
    if (![...asked, ...own].some(({ content }) => content !== undefined))
      return yield* fail(
        `There is nothing to review in ${folder}. Give a checkout of OpenCode, a plugin that git does not ignore (a package, or .opencode/plugins), or themes (.opencode/themes, themes, or --theme FILE).`,
      )
    const { host, name, flags } = yield* hostOf(opencode)
    return { ...shared, description: `the themes in ${folder}, on ${name}`, code: host, flags }
  }
  if (repository === undefined)
    return yield* fail(`${folder} is not in a git repository, so there is no earlier version. Run "git init" there.`)
  if (kind !== undefined)
    return {
      ...shared,
      ...(yield* pluginSubject(repository, { kind, folder: relative(repository.root, folder) || "." }, base, opencode)),
    }
  if (opencode !== undefined) return yield* fail(`${folder} is OpenCode itself, so --opencode has no meaning here.`)
  return {
    ...shared,
    checkout,
    description: `OpenCode in ${folder}`,
    code: checkoutBuild,
    flags: ["--opencode", folder],
  }
})
