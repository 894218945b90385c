import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import type { Tool } from "./tool.ts"

/** An MCP server that speaks on its standard streams. Of this process's environment it gets only the likes of PATH and HOME. */
export interface McpServer {
  readonly name: string
  readonly command: string
  readonly args?: ReadonlyArray<string> | undefined
  readonly env?: Readonly<Record<string, string>> | undefined
}

/** A server's tools, or why it has none. */
export interface McpServerStatus {
  readonly name: string
  readonly tools: ReadonlyArray<Tool>
  readonly error?: string
}

/** Running MCP servers. */
export interface Mcp {
  readonly servers: ReadonlyArray<McpServerStatus>
  /** The tools of all servers, deferred, to give to an agent. */
  readonly tools: ReadonlyArray<Tool>
  close(): Promise<void>
}

/** Starts servers for as long as the scope lasts. One that fails is reported, and spares the rest. */
export const openMcp = Effect.fnUntraced(function* (
  configs: ReadonlyArray<McpServer>,
): Effect.fn.Return<Omit<Mcp, "close">, never, Scope.Scope> {
  if (configs.length === 0) return { servers: [], tools: [] }
  const { startServer } = yield* Effect.promise(() => import("./mcp-client.ts"))
  const servers = yield* Effect.forEach(configs, startServer, { concurrency: "unbounded" })
  return { servers, tools: servers.flatMap(({ tools }) => tools) }
})

/** Starts servers, which run until `close` or the end of this process. One that fails is reported in `servers`. */
export async function connectMcp(configs: ReadonlyArray<McpServer>): Promise<Mcp> {
  const scope = Scope.makeUnsafe()
  const mcp = await Effect.runPromise(Scope.provide(openMcp(configs), scope))
  return { ...mcp, close: () => Effect.runPromise(Scope.close(scope, Exit.void)) }
}
