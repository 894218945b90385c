import type { Frame } from "@drive/frame"
import type { LlmController } from "@drive/llm"
import { type JsonObject, lazyClient, type OpenCodeClient } from "@drive/opencode"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { type Backend, type LiveOptions, openBackend } from "./backend.ts"
import type { DriverError } from "./errors.ts"
import { locate, located } from "./located.ts"
import { makeNetwork, type Network } from "./network.ts"
import type { InstanceOptions, TuiOptions } from "./options.ts"
import { type ProjectFs, projectFs } from "./project-fs.ts"
import { type Server, ServerSlot } from "./server.ts"
import { drainModel, locatedLlm } from "./settlement.ts"
import { declare } from "./tools/declaration.ts"
import { makeTools } from "./tools/tools.ts"
import type { Tools } from "./tools/types.ts"
import { type Tui, type Tuis, TuiSet } from "./tuis.ts"
import type { Workspace } from "./workspace.ts"

/** What every program and script is given, with or without a TUI. */
export interface Capabilities {
  readonly llm: LlmController
  readonly tools: Tools
  /** OpenCode's generated SDK client, signed in to the server. */
  readonly opencode: OpenCodeClient
  readonly server: Server
  readonly tuis: Tuis
  readonly network: Network
  readonly fs: ProjectFs
  /** OpenCode's home. The project is in `files` below it. */
  readonly artifacts: string
  /** Lays settings over `tuiConfig` while TUIs run. They take them up within moments, a theme included. */
  readonly configureTui: (settings: JsonObject) => Effect.Effect<void, DriverError>
}

/** An isolated OpenCode with its model and tools, before or after anything is launched. */
export interface Instance {
  readonly capabilities: Capabilities
  readonly backend: Backend
  readonly tuis: TuiSet
  /** Launches the server and, beside it, the primary TUI. */
  launch(options?: TuiOptions): Effect.Effect<Tui, DriverError>
  /** Waits until every queued response has been played. */
  readonly drain: Effect.Effect<void, DriverError>
  /** What each TUI shows, or showed last. */
  screens(): ReadonlyMap<string, Frame>
  /** Ends the TUIs and the server, exports the recordings, and gives their paths. */
  readonly close: Effect.Effect<ReadonlyArray<string>, DriverError>
}

/** The name of the TUI that is launched with the server. */
export const primaryTui = "main"

/** Opens an instance in a workspace whose project is ready. The scope ends all of it. */
export const openInstance = Effect.fnUntraced(function* (
  workspace: Workspace,
  options: Pick<InstanceOptions, "opencode" | "tools" | "network">,
  live: LiveOptions = {},
): Effect.fn.Return<Instance, DriverError, Scope.Scope> {
  const declared = yield* declare(options.tools)
  const backend = yield* openBackend(workspace, {
    ...live,
    opencode: options.opencode,
    simulated: [...declared.keys()],
  })
  const tools = yield* makeTools(backend, declared)
  const processes = yield* Scope.fork(yield* Effect.scope, "parallel")
  const server = new ServerSlot(backend, processes)
  const tuis = new TuiSet(backend, server, processes)
  const close = Effect.gen(function* () {
    yield* Scope.close(processes, Exit.void)
    const exports = yield* Effect.forEach(tuis.recorders, ({ recording }) => Effect.exit(recording.finish()))
    return yield* Effect.all(exports)
  })
  const capabilities: Capabilities = {
    llm: locatedLlm(backend),
    tools,
    opencode: yield* lazyClient(server.api),
    server: located(server.api),
    tuis: tuis.api,
    network: located(makeNetwork(backend.relays.tuis, options.network === true)),
    fs: located(projectFs(workspace.layout.project)),
    artifacts: workspace.layout.home,
    configureTui: locate(backend.configureTui),
  }
  return {
    capabilities,
    backend,
    tuis,
    close,
    drain: drainModel(backend, tuis),
    launch: (tui) =>
      Effect.zipWith(server.launch, tuis.launch(primaryTui, tui), (_, primary) => primary, { concurrent: true }),
    screens: () => new Map(Array.from(tuis.channels, ([name, { terminal }]) => [name, terminal.screen.frame()])),
  }
})
