import type { Frame } from "@drive/frame"
import { type ClientOf, type GenerationNumber, type JsonObject, lazyClient } from "@drive/opencode"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { type Backend, type LiveOptions, openBackend } from "./backend.ts"
import { type DriverError, UiCapabilityError } from "./errors.ts"
import { locate, located } from "./located.ts"
import { makeNetwork, type Network } from "./network.ts"
import type { InstanceOptions, TuiOptions } from "./options.ts"
import { notOurs, refusing } from "./outside.ts"
import { type ProjectFs, projectFs } from "./project-fs.ts"
import { exportAll, type Exports } from "./recording.ts"
import { type Server, ServerSlot } from "./server.ts"
import { drainModel, type GuardedLlm, locatedLlm } from "./settlement.ts"
import { declare } from "./tools/declaration.ts"
import { makeTools } from "./tools/tools.ts"
import type { Tools } from "./tools/types.ts"
import { type Tui, type Tuis, TuiSet } from "./tuis.ts"
import type { Workspace } from "./workspace.ts"

/** What every program and script is given, with or without a TUI. */
export interface Capabilities<G extends GenerationNumber = 2> {
  readonly llm: GuardedLlm
  readonly tools: Tools
  /** OpenCode's generated SDK client, signed in to the server. */
  readonly opencode: ClientOf<G>
  /** Which OpenCode runs. */
  readonly release: { readonly version: string; readonly generation: GenerationNumber }
  readonly server: Server
  readonly tuis: Tuis
  readonly network: Network
  readonly fs: ProjectFs
  /** OpenCode's home. The project is in `files` below it. */
  readonly artifacts: string
  /** Lays settings over `tuiConfig` while TUIs run. They take them up within moments, a theme included. On v1, only a theme. */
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
  /** Ends the TUIs and the server, and exports the recordings. */
  readonly close: Effect.Effect<Exports>
}

/** The name of the TUI that is launched with the server. */
export const primaryTui = "main"

const configuring =
  (backend: Backend, tuis: TuiSet): Capabilities["configureTui"] =>
  (settings) =>
    Effect.suspend(() => {
      const { generation, program } = backend
      const fixed = Object.keys(settings).find((key) => generation.liveTuiSettings?.includes(key) === false)
      if (fixed === undefined || tuis.open.size === 0) return backend.configureTui(settings)
      const message = `A TUI of OpenCode ${program.version} reads ${fixed} only as it starts. Put it in tuiConfig.`
      return new UiCapabilityError({ message, capability: "ui.configure" })
    })

/** Opens an instance in a workspace whose project is ready. The scope ends all of it. */
export const openInstance = Effect.fnUntraced(function* (
  workspace: Workspace,
  options: Pick<InstanceOptions, "opencode" | "tools" | "network">,
  live: LiveOptions = {},
): Effect.fn.Return<Instance, DriverError, Scope.Scope> {
  const declared = yield* declare(options.tools)
  const outside = options.opencode?.server !== undefined
  if (outside && (declared.size > 0 || options.network)) {
    return yield* notOurs(`The option ${options.network ? "network" : "tools"}`)
  }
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
    return yield* exportAll(tuis.recorders.map(({ recording }) => recording.finish()))
  })
  const capabilities: Capabilities = {
    llm: outside ? refusing("llm", backend.model.llm) : locatedLlm(backend),
    tools: outside ? refusing("tools", tools) : tools,
    // Those who hand this to a program give it the type that its options ask for.
    opencode: (yield* lazyClient(server.api, backend.program, options.opencode?.generation)) as ClientOf<2>,
    release: { version: backend.program.version, generation: backend.program.generation },
    server: located(server.api),
    tuis: tuis.api,
    network: located(makeNetwork(backend.relays.tuis, options.network === true)),
    fs: located(projectFs(workspace.layout.project)),
    artifacts: workspace.layout.home,
    configureTui: locate(configuring(backend, tuis)),
  }
  return {
    capabilities,
    backend,
    tuis,
    close,
    drain: drainModel(backend, tuis),
    launch: (tui) => {
      // A TUI may quit over a server that cannot load the project, whose own error says more.
      const primary = Effect.tapErrorTag(tuis.launch(primaryTui, tui), "TerminalExitedError", () =>
        server.changes.until(() => server.loaded),
      )
      return Effect.zipWith(server.launch, primary, (_, launched) => launched, { concurrent: true })
    },
    screens: () => new Map(Array.from(tuis.channels, ([name, { terminal }]) => [name, terminal.screen.frame()])),
  }
})
