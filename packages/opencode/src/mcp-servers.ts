import type { FileSystemError } from "@drive/process"
import * as Effect from "effect/Effect"
import { configFiles, readConfigFile } from "./config-file.ts"
import { ConfigError } from "./errors.ts"
import type { InstanceSetup } from "./generation.ts"
import { valueAt } from "./json.ts"

/** How one MCP server is doing, in either generation. */
export interface McpServer {
  readonly name: string
  readonly status: { readonly status: string; readonly error?: string }
}

const onThisMachine = /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])([:/]|$)/

/** Fails for each MCP server that did not start. One on another machine is out of any instance's reach, and only noted. */
export const checkMcpServers = Effect.fnUntraced(function* (
  { layout, notices }: InstanceSetup,
  servers: ReadonlyArray<McpServer>,
): Effect.fn.Return<void, ConfigError | FileSystemError> {
  const down = servers.filter(({ status }) => status.status !== "connected" && status.status !== "disabled")
  const configs = down.length === 0 ? [] : yield* Effect.forEach(configFiles(layout), readConfigFile)
  const failures = down.flatMap(({ name, status: { status, error = status } }) => {
    const url = configs
      .map((config) => valueAt(config, ["mcp", "servers", name, "url"]) ?? valueAt(config, ["mcp", name, "url"]))
      .findLast((each) => typeof each === "string")
    if (url === undefined || onThisMachine.test(url)) return [`The MCP server ${name} did not start: ${error}`]
    notices.add(`The MCP server ${name} is on another machine, and an instance is offline.`)
    return []
  })
  if (failures.length > 0) yield* new ConfigError({ message: failures.join("\n") })
})
