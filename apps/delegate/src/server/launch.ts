import { type Endpoint, username } from "@drive/opencode/api"
import type { Program } from "@drive/opencode/program"
import { startServer } from "@drive/opencode/server"
import { uniqueId } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Fallible } from "../errors.ts"
import { guarded } from "../guard/command.ts"
import { environmentFor } from "../transports/environment.ts"
import type { Transport } from "../transports/transport.ts"
import type { History } from "./session.ts"

/** What each generation's SDK is used for. */
interface Client {
  readonly transportOn: (endpoint: Endpoint) => Transport
  readonly historyOn: (endpoint: Endpoint, directory: string) => History
}

/** A server that listens. */
export interface Server {
  readonly endpoint: Endpoint
  readonly client: Client
  /** Fails when the server ends. */
  readonly ended: Fallible<never>
}

const generations = {
  1: { args: [], load: () => import("./v1.ts") },
  // With `--stdio` the server keeps its password from shell commands.
  2: { args: ["--stdio"], load: () => import("./v2.ts") },
}

/** Starts `opencode serve` on loopback with a new password, for as long as the scope lasts. */
export const launch = Effect.fnUntraced(function* (
  program: Program,
  cwd: string,
  log: string,
): Effect.fn.Return<Server, Error, Scope.Scope> {
  const { args, load } = generations[program.generation]
  const password = uniqueId(24)
  const env = yield* environmentFor(program, cwd, password)
  const command = guarded(program, ["serve", ...args, "--hostname=127.0.0.1", "--port=0"])
  const { listening, ended } = yield* startServer(command, { cwd, env, log })
  const client = yield* Effect.promise<Client>(load)
  return { endpoint: { url: yield* listening, username, password }, client, ended }
})
