// Module hooks for Node before 26, which runs them on a thread of their own.
import { createRequire, type InitializeHook, type LoadHook, type ResolveHook } from "node:module"
import type * as Esbuild from "esbuild"
import { compilation, compiled, refuse, resolveImport } from "./modules.ts"

let transform: typeof Esbuild.transform

/** Starts the esbuild in a folder now, while the program is still being type-checked. */
export const initialize: InitializeHook<string> = (folder) => {
  ;({ transform } = createRequire(import.meta.url)(folder) as typeof Esbuild)
  void transform("")
}

export const resolve: ResolveHook = resolveImport

export const load: LoadHook = (url, context, next) => {
  const input = compilation(url)
  return input ? transform(...input).then(compiled, (failure) => refuse(url, failure)) : next(url, context)
}
