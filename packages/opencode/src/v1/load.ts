import { readText } from "@drive/process"
import * as Effect from "effect/Effect"
import { followEvents, getJson } from "../api.ts"
import type { Layout } from "../environment.ts"
import { ConfigError, type OpenCodeError } from "../errors.ts"
import type { Generation } from "../generation.ts"
import { reportDropped } from "../ignored-settings.ts"
import { checkMcpServers, type McpServer } from "../mcp-servers.ts"
import { simulatedModel } from "../simulated-model.ts"
import { toV1Config } from "./config.ts"
import { eventOf, eventsPath, observe } from "./events.ts"

const shorten = ({ home }: Layout, text: string): string => text.replaceAll("file://", "").replaceAll(`${home}/`, "")

/** The server's only word of a plugin that threw as it started is in its log. */
function failuresIn(log: string): ReadonlyArray<string> {
  const plugins = log.matchAll(/"failed to load plugin" path="?(.+?)"? error="?(.*?)"?$/gm)
  return [
    ...Array.from(plugins, ([, name, why]) => `The plugin ${name} did not load: ${why}`),
    ...(/"failed to load global config, using defaults" error=(.*)/.exec(log)?.slice(1) ?? []),
  ]
}

interface Refusal {
  readonly data?: {
    readonly path?: string
    readonly issues?: ReadonlyArray<{ readonly path: ReadonlyArray<string>; readonly message: string }>
  }
}

/** A server with a wrong setting answers every request with what is wrong. */
function asConfigError(layout: Layout, error: OpenCodeError): OpenCodeError | ConfigError {
  const body = error.body?.startsWith('{"name":"ConfigInvalidError"') ? error.body : undefined
  const { path: file = "its config", issues = [] } = (JSON.parse(body ?? "{}") as Refusal).data ?? {}
  if (issues.length === 0) return error
  const lines = issues.map(({ path, message }) => `\n  ${path.join(".")}: ${message}`).join("")
  return new ConfigError({ message: shorten(layout, `OpenCode refused ${file}:${lines}`), cause: error })
}

export const load: Generation["load"] = Effect.fnUntraced(function* (setup, { endpoint, log }, observer) {
  const { layout } = setup
  const unloaded: Array<string> = []
  yield* followEvents(endpoint, eventsPath, (message) => {
    const event = eventOf(message)
    observe(event, observer.activity)
    if (event.type !== "session.error" || event.properties.sessionID !== undefined) return
    const { error } = event.properties
    if (error?.name === "UnknownError" && /\bplugin\b/i.test(error.data.message)) unloaded.push(error.data.message)
  })
  // The first answer waits for the project to load, so by the second the events of that have all been sent.
  yield* Effect.mapError(getJson(endpoint, "/agent"), (error) => asConfigError(layout, error))
  const { providers } = yield* getJson<{ readonly providers: ReadonlyArray<{ readonly id: string }> }>(
    endpoint,
    "/config/providers",
  )
  const logged = yield* readText(log)
  yield* reportDropped(setup, logged, toV1Config(setup.own.config))
  const failures = new Set([...unloaded, ...failuresIn(logged)])
  const others = [...failures].filter((failure) => !failure.includes("/plugins/opencode-drive.js"))
  if (others.length > 0) return yield* new ConfigError({ message: shorten(layout, others.join("\n")) })
  // The answer comes once every MCP server has started or failed.
  const mcp = yield* getJson<Readonly<Record<string, McpServer["status"]>>>(endpoint, "/mcp")
  yield* checkMcpServers(
    setup,
    Object.entries(mcp).map(([name, status]) => ({ name, status })),
  )
  return { plugin: observer.hasPlugin(), model: providers.some(({ id }) => id === simulatedModel.provider) }
})
