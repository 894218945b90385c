import { copyFileSync, cpSync, existsSync, mkdirSync, mkdtempSync, renameSync } from "node:fs"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { chooseSets } from "@drive/capture/set-diff"
import { type CaptureSet, type ReadError, readSets } from "@drive/capture/sets"
import {
  type FileSystemError,
  listFolder,
  lock,
  output,
  type ProcessError,
  readTextIfPresent,
  removeInside,
  tryFile,
} from "@drive/process"
import type { RenderError } from "@drive/render"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { indexPath, type Site, siteFormat } from "../src/model/site.ts"
import { appPath } from "./places.mjs"
import { newestFirst, writeSets } from "./site-data.ts"

/** The site cannot be built or served as asked. */
export class SiteError extends Data.TaggedError("SiteError")<{ readonly message: string; readonly cause?: unknown }> {}

/** What can go wrong in a build. */
export type BuildError = SiteError | ReadError | RenderError | ProcessError

/** The folder of sets, and the folder of the site. */
export interface Folders {
  readonly out: string
  readonly dist: string
}

const packagePath = (name: string, path: string): string =>
  join(dirname(createRequire(import.meta.url).resolve(`${name}/package.json`)), path)

/** The fonts' licence asks to travel with them. */
const fonts = { inter: "@fontsource-variable/inter", "commit-mono": "@fontsource/commit-mono" }

/** All that is at the top of a site, and what Finder leaves in any folder. */
const siteNames = ["index.html", "icon.svg", "assets", indexPath, "sets", "texts", "screens", ".DS_Store"]

/** A build replaces all of `dist`, so that must hold nothing of the user's own. */
const checkReplaceable = Effect.fnUntraced(function* (dist: string): Effect.fn.Return<void, BuildError> {
  const isSite = (yield* readTextIfPresent(join(dist, indexPath)))?.includes(siteFormat)
  const foreign = (yield* listFolder(dist)).find((name) => !(isSite && siteNames.includes(name)))
  if (foreign === undefined) return
  const message = `A build would delete ${join(dist, foreign)}. Move it, or give --dist another folder.`
  return yield* new SiteError({ message })
})

/** Astro needs a later Node than Drive does, so it runs under Bun. */
const writePage = Effect.fnUntraced(function* (
  site: Site,
  draft: string,
): Effect.fn.Return<void, BuildError, Scope.Scope> {
  const page = appPath(".astro/page")
  const astro = [packagePath("bun", "bin/bun.exe"), "--bun", packagePath("astro", "bin/astro.mjs")] as const
  const env = {
    ...process.env,
    NODE_ENV: "production",
    ASTRO_TELEMETRY_DISABLED: "1",
    CATALOG_SITE: JSON.stringify(site),
  }
  yield* lock(appPath(".astro/page.lock"))
  yield* output([...astro, "build", "--outDir", page], { cwd: appPath(""), env })
  yield* tryFile("write", draft, () => {
    cpSync(page, draft, { recursive: true })
    for (const [name, from] of Object.entries(fonts))
      copyFileSync(packagePath(from, "LICENSE"), join(draft, `assets/${name}.LICENSE.txt`))
  })
}, Effect.scoped)

const describeSite = Effect.fnUntraced(function* (
  out: string,
  [newest, second]: ReadonlyArray<CaptureSet>,
): Effect.fn.Return<Site, ReadError> {
  const pair = second && (yield* chooseSets(out))
  return { newest: newest?.id, pair: pair && [pair[0].id, pair[1].id] }
})

const openDraft = (dist: string): Effect.Effect<string, FileSystemError, Scope.Scope> =>
  Effect.acquireRelease(
    tryFile("create", dist, () => {
      mkdirSync(dirname(dist), { recursive: true })
      return mkdtempSync(`${dist}.draft-`)
    }),
    (draft) => Effect.ignore(removeInside(dirname(draft), draft)),
  )

/** Writes the site of the sets in `out`, and gives their number. An earlier site stays until the new one is whole. */
export const buildSite = Effect.fnUntraced(function* ({
  out,
  dist,
}: Folders): Effect.fn.Return<number, BuildError, Scope.Scope> {
  yield* checkReplaceable(dist)
  const sets = newestFirst(yield* readSets(out))
  const draft = yield* openDraft(dist)
  const next = join(draft, "next")
  const site = yield* describeSite(out, sets)
  yield* Effect.all([writePage(site, next), writeSets(sets, next, dist)], { concurrency: 2 })
  yield* tryFile("replace", dist, () => {
    if (existsSync(dist)) renameSync(dist, join(draft, "last"))
    renameSync(next, dist)
  })
  return sets.length
}, Effect.scoped)
