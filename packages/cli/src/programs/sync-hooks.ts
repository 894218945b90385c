// Module hooks for Node 26 and later, which runs them in this thread, and for `require` too.
import module, { type LoadHook, type ResolveHook } from "node:module"
import type * as Esbuild from "esbuild"
import { compilation, compiled, refuse, resolveImport } from "./modules.ts"

interface Hooks {
  readonly resolve: ResolveHook
  readonly load: LoadHook
}

const isImport = (context: { readonly conditions: Iterable<string> }): boolean =>
  new Set(context.conditions).has("import")

export function registerSyncHooks({ transformSync }: typeof Esbuild): void {
  const { registerHooks } = module as unknown as { readonly registerHooks: (hooks: Hooks) => void }
  registerHooks({
    resolve: (specifier, context, next) =>
      isImport(context) ? resolveImport(specifier, context, next) : next(specifier, context),
    load: (url, context, next) => {
      const input = isImport(context) ? compilation(url) : undefined
      if (input === undefined) return next(url, context)
      try {
        return compiled(transformSync(...input))
      } catch (failure) {
        return refuse(url, failure)
      }
    },
  })
}
