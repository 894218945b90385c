import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { type FileSystemError, makePrivateFolder, tryFile, writeAtomic } from "@drive/process"
import * as Effect from "effect/Effect"
import { cacheFolder, fetchOnce } from "../cache.ts"
import { configFolders } from "../config-file.ts"
import type { OpenCodeError } from "../errors.ts"
import type { InstanceSetup } from "../generation.ts"
import { generationOfVersion, isVersion, pinnedV1Version } from "../versions.ts"
import { tuiFolder } from "./tui-config.ts"

const name = "@opencode-ai/plugin"

/** An import of more than its types. */
const runtimeImport = /\b(?:import|require)\b(?!\s+type\b)[^"';]{0,500}["']@opencode-ai\/plugin["'/]/

const importsPackage = (folder: string): boolean =>
  readdirSync(folder, { withFileTypes: true }).some((entry) => {
    const path = join(folder, entry.name)
    if (entry.isDirectory()) return entry.name !== "node_modules" && importsPackage(path)
    return /\.[cm]?[jt]sx?$/.test(path) && existsSync(path) && runtimeImport.test(readFileSync(path, "utf8"))
  })

const installed = JSON.stringify({ packages: { "": { dependencies: { [name]: "*" } } } })

/** v1 installs the package into each config folder as it boots, unless that looks to have been done. */
const skipInstall = Effect.fnUntraced(function* (folder: string): Effect.fn.Return<void, FileSystemError> {
  const lock = join(folder, "package-lock.json")
  yield* makePrivateFolder(join(folder, "node_modules"))
  if (!existsSync(lock)) yield* writeAtomic(lock, installed)
})

/** Gives v1's plugin package to the plugins and tools that import it, from the cache, since an instance is offline. */
export const supplyPluginPackage = Effect.fnUntraced(function* ({
  layout,
  version: own,
}: InstanceSetup): Effect.fn.Return<void, OpenCodeError | FileSystemError> {
  const folders = configFolders(layout).filter((folder) => existsSync(folder))
  yield* Effect.forEach([...folders, tuiFolder(layout)], skipInstall)
  const needed = yield* tryFile("read the plugins in", layout.home, () =>
    folders.some((folder) => !existsSync(join(folder, "node_modules", name)) && importsPackage(folder)),
  )
  if (!needed) return
  const version = isVersion(own) && generationOfVersion(own) === 1 ? own : pinnedV1Version
  const folder = join(cacheFolder(), "plugin-packages", version, "node_modules")
  yield* fetchOnce({ label: name, spec: `${name}@<=${version}`, keep: ".", folder, proof: `${name}/package.json` })
  // The home is above both folders, and outside the project's repository.
  const link = join(layout.home, "node_modules")
  yield* tryFile("create", link, () => {
    rmSync(link, { force: true })
    symlinkSync(folder, link)
  })
})
