import type { OpencodeClient as V1Client } from "@opencode-ai/sdk/client"
import type { OpenCodeClient } from "@opencode/client/effect"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import type { Endpoint } from "./api.ts"
import { OpenCodeError } from "./errors.ts"
import type { GenerationNumber, Program } from "./program.ts"

export type { OpenCodeClient, V1Client }

/** The client of a generation: `@opencode-ai/sdk`, which gives Promises, or `@opencode/client`, which gives Effects. */
export type ClientOf<G extends GenerationNumber> = G extends 1 ? V1Client : OpenCodeClient

/** The v2 client's methods that give a Stream. All others give an Effect. */
const streamMethods = new Set(["event.subscribe", "experimental.session.log"])

type Path = ReadonlyArray<string>
type Tree = { readonly [key: string]: Tree } & ((...args: ReadonlyArray<unknown>) => unknown)

function invoke(root: unknown, generation: GenerationNumber, path: Path, args: ReadonlyArray<unknown>): unknown {
  const owner = path.slice(0, -1).reduce<Tree | undefined>((node, key) => node?.[key], root as Tree)
  const method = owner?.[path.at(-1) ?? ""]
  if (typeof method === "function") return Reflect.apply(method, owner, args)
  throw new TypeError(`opencode.${path.join(".")} is not a method of the v${generation} client.`)
}

/** An object on which any chain of names is a method. */
const anyMethod = (call: (path: Path, args: ReadonlyArray<unknown>) => unknown, path: Path = []): unknown =>
  new Proxy(() => {}, {
    // Promises and test runners probe any value for these.
    get: (_, key) =>
      typeof key === "symbol" || /^(then|toJSON|_tag|~.*)$/.test(key) ? undefined : anyMethod(call, [...path, key]),
    apply: (_, __, args: ReadonlyArray<unknown>) => call(path, args),
  })

function v1Client(endpoint: Endpoint): V1Client {
  let client: Promise<V1Client> | undefined
  return anyMethod(async (path, args) => {
    client ??= import("./v1/client.ts").then(({ makeClient }) => makeClient(endpoint))
    return invoke(await client, 1, path, args)
  }) as V1Client
}

const v2Client = (client: Effect.Effect<unknown, OpenCodeError>): OpenCodeClient =>
  anyMethod((path, args) => {
    const called = Effect.map(client, (root) => invoke(root, 2, path, args))
    return streamMethods.has(path.join("."))
      ? Stream.unwrap(called as Effect.Effect<Stream.Stream<unknown>>)
      : Effect.flatten(called as Effect.Effect<Effect.Effect<unknown>>)
  }) as OpenCodeClient

const wrongClient = ({ version }: Program): OpenCodeError =>
  new OpenCodeError({
    message: `\`opencode\` is the v2 client, and this is OpenCode ${version}. With the option \`opencode: { generation: 1 }\` it is the client of @opencode-ai/sdk.`,
  })

/** The client that a program expects. Loading one costs half a boot, so that waits for the first call. */
export function lazyClient(
  endpoint: Endpoint,
  program: Program,
  expected: GenerationNumber = 2,
): Effect.Effect<ClientOf<GenerationNumber>> {
  if (expected === 1) return Effect.succeed(v1Client(endpoint))
  if (program.generation === 1) return Effect.succeed(v2Client(Effect.suspend(() => wrongClient(program))))
  const load = Effect.flatMap(
    Effect.promise(() => import("./v2/client.ts")),
    ({ makeClient }) => makeClient(endpoint),
  )
  return Effect.map(Effect.cached(load), v2Client)
}
