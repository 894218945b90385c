import { relative } from "node:path"
import { readText, Signal } from "@drive/process"
import type { OpenCodeEvent, PluginInfo } from "@opencode/client"
import * as Effect from "effect/Effect"
import { type Endpoint, followEvents, getJson } from "../api.ts"
import type { Layout } from "../environment.ts"
import { ConfigError, OpenCodeError } from "../errors.ts"
import type { Generation } from "../generation.ts"
import { reportDropped } from "../ignored-settings.ts"
import { checkMcpServers, type McpServer } from "../mcp-servers.ts"
import { logTail } from "../server.ts"
import { simulatedModel } from "../simulated-model.ts"
import { eventsPath, observe } from "./events.ts"

const list = <A>(endpoint: Endpoint, what: string): Effect.Effect<ReadonlyArray<A>, OpenCodeError> =>
  Effect.map(getJson<{ readonly data: ReadonlyArray<A> }>(endpoint, `/api/${what}`), ({ data }) => data)

/** Builds from before 2.0 list a plugin as its id alone, and ignore the config that names the simulated model. */
const tooOld = Effect.suspend(
  () => new OpenCodeError({ message: "This build of v2 is too old for Drive, which needs 2.1 or later. Update it." }),
)

const isOurs = ({ source }: PluginInfo): boolean =>
  source.type === "local" && /\/plugins\/opencode-drive(\/|$)/.test(source.path)
const hasOurs = (plugins: ReadonlyArray<PluginInfo>): boolean =>
  plugins.some((plugin) => isOurs(plugin) && plugin.state.status === "active")

function failedPlugins(layout: Layout, plugins: ReadonlyArray<PluginInfo>): ReadonlyArray<string> {
  return plugins.flatMap((plugin) => {
    const { id, source, state } = plugin
    if (state.status !== "failed" || isOurs(plugin)) return []
    const name =
      source.type === "local" ? relative(layout.home, source.path) : source.type === "package" ? source.target : id
    return [`The plugin ${name} did not load: ${state.error.split("\n")[0]}`]
  })
}

const mcpLookAgainMs = 50

/** The server takes up an MCP server's tools 100 ms after it has connected, and tells nobody. */
const toolsDebounceMs = 150

/** The MCP servers, once each has started or failed. */
const mcpServers = (endpoint: Endpoint): Effect.Effect<ReadonlyArray<McpServer>, OpenCodeError> =>
  Effect.flatMap(list<McpServer>(endpoint, "mcp"), (servers) =>
    servers.some(({ status }) => status.status === "pending")
      ? Effect.delay(mcpServers(endpoint), mcpLookAgainMs)
      : Effect.delay(Effect.succeed(servers), servers.length > 0 ? toolsDebounceMs : 0),
  )

export const load: Generation["load"] = Effect.fnUntraced(function* (setup, { endpoint, log }, observer) {
  const { layout } = setup
  const changes = new Signal()
  let updates = 0
  yield* followEvents(endpoint, eventsPath, (received) => {
    const event = received as OpenCodeEvent
    observe(event, observer.activity)
    if (event.type !== "plugin.updated") return
    updates++
    changes.notify()
  })
  const pluginsAfter = (seen: number): Effect.Effect<ReadonlyArray<PluginInfo>, OpenCodeError> =>
    Effect.andThen(
      changes.until(() => updates > seen || undefined),
      list<PluginInfo>(endpoint, "plugin"),
    )

  // Asking makes the server load the project. The list is empty until every plugin has had its turn.
  const first = yield* list<PluginInfo>(endpoint, "plugin")
  const plugins = first.length > 0 ? first : yield* pluginsAfter(0)
  if (plugins.some((plugin) => !("source" in plugin))) return yield* tooOld
  yield* reportDropped(setup, yield* readText(log), setup.own.config)
  const failed = failedPlugins(layout, plugins)
  if (failed.length > 0)
    return yield* new ConfigError({ message: failed.join("\n") + logTail(log, { explained: true }) })

  yield* checkMcpServers(setup, yield* mcpServers(endpoint))

  if (hasOurs(plugins)) {
    const lost = Effect.repeat(
      Effect.suspend(() => pluginsAfter(updates)),
      { while: hasOurs },
    )
    yield* Effect.forkScoped(Effect.map(lost, () => observer.onPluginLost()))
  }
  const models = yield* list<{ readonly providerID: string }>(endpoint, "model")
  return { plugin: hasOurs(plugins), model: models.some(({ providerID }) => providerID === simulatedModel.provider) }
})
