import { type IncomingMessage, request } from "node:http"
import { text } from "node:stream/consumers"
import { messageOf, onEventData } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { OpenCodeError } from "./errors.ts"

/** Where an OpenCode server listens, and its Basic credentials. */
export interface Endpoint {
  readonly url: string
  readonly username: string
  readonly password: string
}

/** The user of every OpenCode server. */
export const username = "opencode"

/** The `Authorization` header for a server. */
export const authorization = (endpoint: Endpoint): string =>
  `Basic ${Buffer.from(`${endpoint.username}:${endpoint.password}`).toString("base64")}`

const failed = (call: string, cause: unknown, body?: string): OpenCodeError =>
  new OpenCodeError({ message: `OpenCode did not answer ${call}: ${messageOf(cause)}`, cause, body })

// The generated client costs half a boot to load, so the few calls on the way to the prompt are made by hand.
const send = Effect.fnUntraced(function* (
  endpoint: Endpoint,
  path: string,
  posted?: object,
  method = posted === undefined ? "GET" : "POST",
): Effect.fn.Return<IncomingMessage, OpenCodeError, Scope.Scope> {
  const call = `${method} ${path}`
  const headers = { authorization: authorization(endpoint), ...(posted && { "content-type": "application/json" }) }
  const outgoing = yield* Effect.acquireRelease(
    Effect.sync(() => request(endpoint.url + path, { method, headers, agent: false })),
    (open) => Effect.sync(() => open.destroy()),
  )
  const response = yield* Effect.callback<IncomingMessage, OpenCodeError>((resume) => {
    outgoing.on("error", (cause) => resume(failed(call, cause)))
    outgoing.on("response", (incoming) => resume(Effect.succeed(incoming))).end(posted && JSON.stringify(posted))
  })
  if (response.statusCode === 200 || response.statusCode === 204) return response
  const body = yield* Effect.promise(() => text(response).catch(messageOf))
  return yield* failed(call, `status ${response.statusCode} ${body}`, body)
})

/** The JSON at a path of the server's. */
export const getJson = <A>(endpoint: Endpoint, path: string): Effect.Effect<A, OpenCodeError> =>
  Effect.flatMap(send(endpoint, path), (response) =>
    Effect.tryPromise({
      try: async () => JSON.parse(await text(response)) as A,
      catch: (cause) => failed(`GET ${path}`, cause),
    }),
  ).pipe(Effect.scoped)

/** Sends JSON to a path of the server's, and waits for the whole answer. */
export const postJson = (endpoint: Endpoint, path: string, body: object): Effect.Effect<void, OpenCodeError> =>
  Effect.flatMap(send(endpoint, path, body), (response) =>
    Effect.tryPromise({ try: () => text(response), catch: (cause) => failed(`POST ${path}`, cause) }),
  ).pipe(Effect.asVoid, Effect.scoped)

/** Deletes what is at a path of the server's. */
export const deleteAt = (endpoint: Endpoint, path: string): Effect.Effect<void, OpenCodeError> =>
  Effect.scoped(Effect.asVoid(send(endpoint, path, undefined, "DELETE")))

/** Calls `receive` with each server-sent event at a path, for as long as the scope lasts. */
export const followEvents = (
  endpoint: Endpoint,
  path: string,
  receive: (event: unknown) => void,
): Effect.Effect<void, OpenCodeError, Scope.Scope> =>
  Effect.map(send(endpoint, path), (response) => {
    // The stream breaks when the server ends, which its owner sees for itself.
    response.on("error", () => {})
    onEventData(response, (data) => receive(JSON.parse(data)))
  })
