import type { IncomingMessage, ServerResponse } from "node:http"
import { messageOf } from "@drive/process"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as z from "zod"
import { RequestError } from "../errors.ts"
import { admit, readJson } from "./guard.ts"

/** What a route is given. */
export interface Incoming {
  /** What stood for each `*` in the route's path. */
  readonly params: readonly [string, string]
  readonly query: URLSearchParams
  readonly response: ServerResponse
  readonly body: <A>(schema: z.ZodType<A>) => Effect.Effect<A, RequestError>
}

/** Gives the JSON of the reply, or undefined for one with no body. */
export type Route = (incoming: Incoming) => Effect.Effect<unknown, Error>

/** Routes by method and path, such as `GET /session/*`. The first that fits is taken. */
export type Routes = Readonly<Record<string, Route>>

function send(response: ServerResponse, status: number, body: unknown): void {
  if (response.headersSent) return void response.destroy()
  if (body === undefined) return void response.writeHead(204).end()
  const challenge = status === 401 && { "www-authenticate": 'Basic realm="open-claude"' }
  response.writeHead(status, { "content-type": "application/json", ...challenge }).end(JSON.stringify(body))
}

/** An error in the shape that OpenCode gives it. */
function sendError(response: ServerResponse, error: unknown): void {
  const { status = 500, body } = error instanceof RequestError ? error : {}
  const name = status === 404 ? "NotFoundError" : status < 500 ? "BadRequest" : "UnknownError"
  send(response, status, body ?? { name, data: { message: messageOf(error) } })
}

const decode = <A>(request: IncomingMessage, schema: z.ZodType<A>): Effect.Effect<A, RequestError> =>
  Effect.flatMap(readJson(request), (json) => {
    const { data, error } = schema.safeParse(json)
    return error === undefined
      ? Effect.succeed(data)
      : new RequestError({ status: 400, message: z.prettifyError(error) })
  })

/** Answers a request from a table of routes, once the guard has let it in. */
export function makeRouter(
  routes: Routes,
  password: string,
): (request: IncomingMessage, response: ServerResponse) => Effect.Effect<void> {
  const table = Object.entries(routes).map(([key, route]) => ({
    route,
    pattern: new RegExp(`^${key.replaceAll("*", "([^/]+)")}$`),
  }))
  const dispatch = (request: IncomingMessage, response: ServerResponse): Effect.Effect<unknown, Error> => {
    const [, path, search] = /^([^?]*)(.*)$/s.exec(request.url ?? "") ?? []
    const line = `${request.method} ${path}`
    const found = table.find(({ pattern }) => pattern.test(line))
    if (found === undefined)
      return Effect.fail(new RequestError({ status: 404, message: `open-claude has no ${line}.` }))
    const [, first = "", second = ""] = found.pattern.exec(line) ?? []
    const query = new URLSearchParams(search)
    return found.route({ params: [first, second], query, response, body: (schema) => decode(request, schema) })
  }
  return (request, response) =>
    Effect.matchCause(
      Effect.andThen(admit(request, password), () => dispatch(request, response)),
      {
        onSuccess: (body) => send(response, 200, body),
        onFailure: (cause) => sendError(response, Cause.squash(cause)),
      },
    )
}
