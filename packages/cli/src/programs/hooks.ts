// Module hooks for Node before 26, which runs them on a thread of their own.
import type { LoadHook, ResolveHook } from "node:module"
import { transform } from "esbuild"
import { compilation, compiled, refuse, resolveImport } from "./modules.ts"

export const resolve: ResolveHook = resolveImport

export const load: LoadHook = (url, context, next) => {
  const input = compilation(url)
  return input ? transform(...input).then(compiled, (failure) => refuse(url, failure)) : next(url, context)
}

// Starts esbuild now, while the program is still being type-checked.
void transform("")
