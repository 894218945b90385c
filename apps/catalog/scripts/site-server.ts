import { once } from "node:events"
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import { readSets } from "@drive/capture/sets"
import { codeOf, messageOf } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import sirv from "sirv"
import { type BuildError, buildSite, type Folders, SiteError } from "./site-build.ts"

const host = "127.0.0.1"
const usualPort = 4321

/** Any other name is a web page that has pointed its own domain at this machine, to read unpublished screens. */
const isLocal = ({ headers }: IncomingMessage): boolean => /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(headers.host ?? "")

const refuse = (response: ServerResponse, status: number, message: string): void =>
  void response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${message}\n`)

const listen = (server: Server, port: number): Effect.Effect<unknown, SiteError> =>
  Effect.tryPromise({
    try: () => once(server.listen(port, host), "listening"),
    catch: (cause) =>
      new SiteError({ message: `Could not serve on port ${port}: ${messageOf(cause)}. Give another --port.`, cause }),
  })

/** Builds the site unless the sets are as they were the last time. */
function keepBuilt(folders: Folders): Effect.Effect<void, BuildError> {
  let built: string | undefined
  const refresh = Effect.gen(function* () {
    const sets = JSON.stringify(yield* readSets(folders.out))
    if (sets !== built) yield* buildSite(folders)
    built = sets
  })
  return Semaphore.makeUnsafe(1).withPermit(refresh)
}

/** Serves the site on loopback until the scope ends, and gives its URL. Reloading the page picks up new captures. */
export const serveSite = Effect.fnUntraced(function* (
  options: Folders & { readonly port?: number | undefined },
): Effect.fn.Return<string, BuildError, Scope.Scope> {
  const refresh = keepBuilt(options)
  yield* refresh
  const scope = yield* Effect.scope
  const files = sirv(options.dist, { dev: true, etag: true })
  const server = createServer((request, response) => {
    if (!isLocal(request)) return refuse(response, 403, `Open the catalog at ${host} or localhost.`)
    if (request.url !== "/") return files(request, response)
    const answer = Effect.match(refresh, {
      onSuccess: () => files(request, response),
      onFailure: ({ message }) => refuse(response, 500, message),
    })
    Effect.runFork(Effect.forkIn(answer, scope))
  })
  yield* Effect.addFinalizer(() => Effect.sync(() => server.close().closeAllConnections()))
  yield* Effect.catchIf(
    listen(server, options.port ?? usualPort),
    ({ cause }) => options.port === undefined && codeOf(cause) === "EADDRINUSE",
    () => listen(server, 0),
  )
  return `http://${host}:${(server.address() as AddressInfo).port}/`
})
