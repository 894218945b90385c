import { register } from "node:module"
import { pathToFileURL } from "node:url"
import * as Effect from "effect/Effect"
import { distFile } from "../dist.ts"

let registered = false

/** Lets this process import a user's TypeScript, with stack traces that point into it. */
export function prepareLoading(): void {
  if (!registered) register(pathToFileURL(distFile("host/hooks.js")))
  registered = true
}

/** Imports a user's module, and gives its default export. */
export const loadDefault = (path: string): Effect.Effect<unknown, unknown> =>
  Effect.tryPromise({
    try: async () => {
      prepareLoading()
      process.setSourceMapsEnabled(true)
      return ((await import(pathToFileURL(path).href)) as { readonly default?: unknown }).default
    },
    catch: (error) => error,
  })
