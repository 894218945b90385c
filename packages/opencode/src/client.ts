import type { OpenCodeClient } from "@opencode/client/effect"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type { Endpoint } from "./api.ts"

export type { OpenCodeClient }

/** The client's methods that give a Stream. All others give an Effect. */
const streamMethods = new Set(["event.subscribe", "experimental.session.log"])

type Tree = { readonly [key: string]: Tree } & ((...args: ReadonlyArray<unknown>) => unknown)

const invoke = (root: Tree, path: ReadonlyArray<string>, args: ReadonlyArray<unknown>): unknown => {
  const method = path.reduce<Tree | undefined>((node, key) => node?.[key], root)
  if (typeof method !== "function") throw new TypeError(`opencode.${path.join(".")} is not a method of the v2 client.`)
  return method(...args)
}

/** OpenCode's generated client. Loading it costs half a boot, so that waits for the first call. */
export const lazyClient: (endpoint: Endpoint) => Effect.Effect<OpenCodeClient> = Effect.fnUntraced(
  function* (endpoint) {
    const load = Effect.flatMap(
      Effect.promise(() => import("./v2/client.ts")),
      ({ makeClient }) => makeClient(endpoint),
    )
    const client = (yield* Effect.cached(load)) as unknown as Effect.Effect<Tree>
    const at = (path: ReadonlyArray<string>): unknown =>
      new Proxy(() => {}, {
        // Promises and test runners probe any value for these.
        get: (_, key) =>
          typeof key === "symbol" || /^(then|toJSON|_tag|~.*)$/.test(key) ? undefined : at([...path, key]),
        apply: (_, __, args: ReadonlyArray<unknown>) => {
          const called = Effect.map(client, (root) => invoke(root, path, args))
          return streamMethods.has(path.join("."))
            ? Stream.unwrap(called as Effect.Effect<Stream.Stream<unknown>>)
            : Effect.flatten(called as Effect.Effect<Effect.Effect<unknown>>)
        },
      })
    return at([]) as OpenCodeClient
  },
)
