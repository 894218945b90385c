import type { Command, FileSystemError } from "@drive/process"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Activity } from "./activity.ts"
import type { Endpoint } from "./api.ts"
import type { ClientOf } from "./client.ts"
import type { Layout } from "./environment.ts"
import type { ConfigError, OpenCodeError } from "./errors.ts"
import type { JsonObject } from "./json.ts"
import { kindHeader, type SimulatedTool } from "./protocol.ts"
import type { SessionFormat } from "./transcript.ts"
import type { LinkedPlugin, PluginFormat } from "./user-plugins/format.ts"
import type { GenerationNumber } from "./versions.ts"

/** The settings that a program gave itself, as opposed to those that it brought in as files. */
export interface OwnSettings {
  readonly config: JsonObject
  readonly tuiConfig: JsonObject
}

/** What an instance's OpenCode is set up from. */
export interface InstanceSetup {
  readonly layout: Layout
  readonly version: string
  /** What runs OpenCode. */
  readonly command: Command
  readonly model: { readonly url: string; readonly apiKey: string }
  readonly password: string
  readonly simulated: ReadonlyArray<SimulatedTool>
  readonly plugins: ReadonlyArray<LinkedPlugin>
  /** The shell of a harmless instance, which wins over any other. */
  readonly harmlessShell?: string | undefined
  readonly own: OwnSettings
  /** What OpenCode goes without, of the files that were brought in. The user is told once it has started. */
  readonly notices: Set<string>
}

/** What a server found when it loaded the project. */
export interface Loaded {
  /** Whether Drive's plugin is active. */
  readonly plugin: boolean
  /** Whether the simulated model is among its models. */
  readonly model: boolean
}

/** Who hears of a running server's doings. */
export interface Observer {
  readonly activity: Activity
  /** The plugins were loaded again, and Drive's is no longer among them. */
  onPluginLost(): void
  /** Whether Drive's plugin has connected from this server. */
  hasPlugin(): boolean
}

/** A tool call's name and input. */
export interface CallWords {
  readonly name: string
  readonly input: unknown
}

/** Translates between v2's words for tools, in which programs are written, and another generation's. */
export interface Vocabulary {
  call<Call extends CallWords>(call: Call): Call
  /** What programs call a tool that OpenCode offers. */
  tool(offered: string): string
  /** The tool or `tool.field` of a call that this generation has nothing for. */
  lacks(call: CallWords): string | undefined
}

/** All that differs between generations of OpenCode. */
export interface Generation {
  readonly serverArgs: ReadonlyArray<string>
  tuiArgs(url: string): ReadonlyArray<string>
  /** Its generated client, signed in. Loading one costs half a boot, so that waits for the first call. */
  client(endpoint: Endpoint): Effect.Effect<ClientOf<GenerationNumber>>
  readonly vocabulary?: Vocabulary
  readonly pluginFormat: PluginFormat
  readonly sessions: SessionFormat
  /** The settings that a running TUI takes up, where that is not all of them. */
  readonly liveTuiSettings?: ReadonlyArray<string>
  /** The file in which a TUI keeps its settings, if it takes up every change to it while it runs. */
  watchedSettings?(setup: InstanceSetup): string
  /** Writes Drive's config and plugin, checks the user's, and gives the variables that OpenCode needs to find them. */
  prepare(
    setup: InstanceSetup,
  ): Effect.Effect<
    { readonly server: Record<string, string>; readonly tui: Record<string, string> },
    ConfigError | OpenCodeError | FileSystemError,
    Scope.Scope
  >
  /** Writes the TUI's settings, which are the user's files under `overrides`, into the file that running TUIs watch. */
  configureTui(
    setup: InstanceSetup,
    overrides: ReadonlyArray<JsonObject>,
  ): Effect.Effect<TuiLook, ConfigError | FileSystemError>
  /** Follows the sessions of someone else's server while the scope lasts. */
  follow(endpoint: Endpoint, activity: Activity): Effect.Effect<void, OpenCodeError, Scope.Scope>
  /** Has a listening server load the project and its MCP servers, fails on whatever it dropped, and follows it while the scope lasts. */
  load(
    setup: InstanceSetup,
    server: { readonly endpoint: Endpoint; readonly log: string },
    observer: Observer,
  ): Effect.Effect<Loaded, OpenCodeError | ConfigError | FileSystemError, Scope.Scope>
  /** Fails on whatever a TUI that has booted dropped. */
  checkTui?(setup: InstanceSetup): Effect.Effect<void, ConfigError | FileSystemError>
}

const kinds = ["primary", "title", "compaction", "generate"] as const

/** What a model request is for. Without the plugin's word, one that offers no tools is for a title. */
export function describeRequest({
  headers,
  body,
}: {
  readonly headers: Readonly<Record<string, string | ReadonlyArray<string> | undefined>>
  readonly body: unknown
}): { readonly kind: (typeof kinds)[number]; readonly subagent: boolean; readonly sessionID?: string } {
  const session = headers["x-opencode-session-id"] ?? headers["x-session-affinity"]
  return {
    kind: kinds.find((kind) => kind === headers[kindHeader]) ?? ((body as JsonObject).tools ? "primary" : "title"),
    subagent: headers["x-parent-session-id"] !== undefined,
    sessionID: typeof session === "string" ? session : undefined,
  }
}

/** What the TUI's settings mean for the terminal that it runs in. */
export interface TuiLook {
  /** Whether its theme is fixed in light mode. */
  readonly light: boolean
  /** Whether its theme is `system`, which is built from the terminal's palette. */
  readonly system: boolean
}
