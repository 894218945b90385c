import { appendFileSync } from "node:fs"
import { join } from "node:path"
import { type LlmRequest, type Model, type ModelOptions, serveModel } from "@drive/llm"
import {
  Activity,
  checkGeneration,
  confine,
  describeRequest,
  type Endpoint,
  findProgram,
  type Generation,
  generationOf,
  type Hello,
  installTheme,
  isolatedEnv,
  isolationFiles,
  type JsonObject,
  type Layout,
  layoutOf,
  linkPlugins,
  markStrays,
  pluginEnv,
  type Program,
  quickBoot,
  seededRandom,
  type InstanceSetup,
  shieldLinkedHome,
  type Vocabulary,
} from "@drive/opencode"
import { type Command, Signal, uniqueId, writeAtomic } from "@drive/process"
import { TraceRecorder } from "@drive/trace"
import { type ColorScheme, schemes } from "@drive/terminal"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { ActionLog } from "./actions.ts"
import { type InstanceError, type DriverError, OpenCodeError, UiCapabilityError } from "./errors.ts"
import { MediaFolder } from "./media.ts"
import type { InstanceOptions, OwnerOptions } from "./options.ts"
import { outsideEndpoint } from "./outside.ts"
import { listenForPlugins, type PluginSocket } from "./plugin-socket.ts"
import { Relay } from "./relay.ts"
import type { Compatibility } from "./report.ts"
import { OpenedSession } from "./session/opened.ts"
import { ToolRouter } from "./tools/router.ts"
import { followRequest, followSteps } from "./trace/follow.ts"

/** An isolated OpenCode: all that its server and its TUIs share. */
export interface Instance {
  readonly layout: Layout
  readonly media: MediaFolder
  readonly actions: ActionLog
  readonly trace: TraceRecorder
  readonly program: Program
  /** What starts the server or a TUI, given their arguments. */
  readonly command: Command
  readonly generation: Generation
  readonly setup: InstanceSetup
  /** The exported session that it starts in. */
  readonly opened: OpenedSession | undefined
  /** The server, where it is not Drive's. */
  readonly outside: Endpoint | undefined
  readonly env: { readonly server: NodeJS.ProcessEnv; readonly tui: NodeJS.ProcessEnv }
  readonly model: Model
  readonly plugins: PluginSocket
  readonly toolRouter: ToolRouter
  readonly activity: Activity
  /** Notified when the model, a session or a simulated call may have begun or ended some work. */
  readonly workChanges: Signal
  /** The TUIs' way to the server, which faults apply to, and everyone else's. */
  readonly relays: { readonly tuis: Relay; readonly clients: Relay }
  readonly compatibility: ReadonlyArray<Compatibility>
  /** Notes how a process opened. Fails if it had to load the plugin and did not. */
  negotiate(role: Hello["role"], name: string, hello: Hello | undefined): Effect.Effect<void, OpenCodeError>
  /** The colours of a terminal that is given none: light, while the theme is in light mode. */
  usualColors(): ColorScheme
  /** Whether the theme is built from the terminal's palette. */
  usesPalette(): boolean
  /** Lays settings over those that the TUIs have. */
  readonly configureTui: (settings: JsonObject) => Effect.Effect<void, DriverError>
  /** Ends the run. */
  fail(error: InstanceError): void
  /** Fails an effect as soon as the run fails. */
  readonly guard: <A, E, R>(effect: Effect.Effect<A, E, R>) => Effect.Effect<A, E | InstanceError, R>
}

/** Each request repeats the whole conversation, so the log has only what is new in it. */
function logRequest(path: string, { body: _, ...request }: LlmRequest): void {
  appendFileSync(path, `${JSON.stringify(request)}\n`)
}

function compatibilityOf(role: Hello["role"], name: string, version: string, hello?: Hello): Compatibility {
  if (hello === undefined) return { _tag: "Legacy", role, name, version, reason: "It did not load Drive's plugin." }
  const { protocol: protocolVersion, capabilities } = hello
  return { _tag: "Negotiated", role, name, version: hello.version, protocolVersion, capabilities }
}

/** A generation's words for tools, for the model. A call that it has nothing for ends the run. */
const translation = (
  vocabulary: Vocabulary,
  { version }: Program,
  fail: Instance["fail"],
): ModelOptions["translate"] => ({
  ...vocabulary,
  call: (call) => {
    const lacked = vocabulary.lacks(call)
    if (lacked !== undefined) {
      const message = `OpenCode ${version} has no ${lacked}, which a call of the model's uses. Leave that out, or run on v2.`
      fail(new UiCapabilityError({ message, capability: `tools.${lacked}` }))
    }
    return vocabulary.call(call)
  },
})

/** Finds OpenCode, writes its configs, and opens the model and the sockets that it will connect to. */
export const openInstance = Effect.fnUntraced(function* (
  artifacts: string,
  { opencode = {}, network, harmless, llm, plugins: chosen = [], session: ownSession }: Omit<InstanceOptions, "setup">,
  declared: Pick<InstanceSetup, "simulated" | "own">,
  { program: found, fallback, theme, plugins: added = [], session = ownSession }: OwnerOptions,
): Effect.fn.Return<Instance, DriverError, Scope.Scope> {
  const layout = layoutOf(artifacts)
  const outside = opencode.server && (yield* outsideEndpoint(opencode.server))
  const opened = session === undefined ? undefined : yield* OpenedSession.read(session)
  const program = found ?? (yield* findProgram(opencode))
  yield* checkGeneration(program, opencode.generation)
  const generation = yield* generationOf(program)
  const trace = new TraceRecorder()
  const activity = new Activity(followSteps(trace))
  const follow: ModelOptions["follow"] = (request) => followRequest(trace, request)
  const onRequest = (request: LlmRequest): void => {
    if (request.kind === "primary" && request.sessionID) activity.replies.restart(request.sessionID)
    logRequest(join(layout.logs, "model-requests.jsonl"), request)
  }
  const beforeDisconnect = ({ kind, sessionID }: LlmRequest, sent: number): Effect.Effect<void> =>
    kind === "primary" && sessionID ? activity.replies.reached(sessionID, sent) : Effect.void
  const failure = Deferred.makeUnsafe<never, InstanceError>()
  const fail = (error: InstanceError): void => void Deferred.doneUnsafe(failure, Effect.fail(error))
  const translate = generation.vocabulary && translation(generation.vocabulary, program, fail)
  const model = yield* serveModel({
    describe: describeRequest,
    fallback,
    onRequest,
    follow,
    beforeDisconnect,
    translate,
    requestTimeout: llm?.requestTimeout,
  })
  const password = outside?.password ?? uniqueId(16)
  const relays = { tuis: yield* Relay.open, clients: yield* Relay.open }
  const linked = yield* linkPlugins(layout, generation.pluginFormat, [...chosen, ...added])
  const confinement = harmless ? yield* confine(program, layout, [model.url, relays.tuis.url]) : undefined
  const setup: InstanceSetup = {
    layout,
    command: program.command,
    version: program.version,
    model,
    password,
    ...declared,
    plugins: linked,
    harmlessShell: confinement?.shell,
    notices: new Set(),
  }
  yield* shieldLinkedHome(layout)
  for (const [name, content] of Object.entries(isolationFiles)) yield* writeAtomic(join(layout.drive, name), content)
  const own = yield* generation.prepare(setup)
  const layers: Array<JsonObject> = []
  let look = { light: false, system: false }
  const configureTui = (settings: JsonObject): Effect.Effect<void, DriverError> =>
    Effect.suspend(() =>
      Effect.map(generation.configureTui(setup, [...layers, settings]), (now) => {
        layers.push(settings)
        look = now
      }),
    )
  yield* configureTui({ theme: theme && (yield* installTheme(layout, theme)) })

  const toolRouter = new ToolRouter({ simulated: declared.simulated, dynamic: [] })
  const plugins = yield* listenForPlugins(toolRouter)
  const workChanges = new Signal()
  for (const { changes } of [model, activity, toolRouter]) yield* changes.forwardTo(workChanges)
  const shared = {
    ...isolatedEnv(layout, model.url, outside && new URL(outside.url).hostname),
    ...quickBoot,
    ...program.env,
    ...opencode.env,
    ...confinement?.env,
    [pluginEnv.socket]: plugins.path,
    ...(network && { [pluginEnv.keepAlive]: "1" }),
  }
  yield* Effect.forkScoped(Effect.catch(model.failure, (error) => Effect.sync(() => fail(error))))
  const compatibility: Array<Compatibility> = []
  return {
    layout,
    media: new MediaFolder(artifacts),
    actions: new ActionLog(),
    trace,
    program,
    command: confinement?.command ?? program.command,
    generation,
    setup,
    outside,
    opened,
    model,
    plugins,
    workChanges,
    toolRouter,
    compatibility,
    fail,
    configureTui,
    usualColors: () => (look.light ? schemes.light : schemes.dark),
    usesPalette: () => look.system,
    env: {
      server: { ...shared, ...own.server },
      tui: { ...seededRandom, ...shared, ...own.tui, ...(yield* markStrays) },
    },
    activity,
    relays,
    guard: (effect) => Effect.raceFirst(Deferred.await(failure), effect),
    negotiate: (role, name, hello) =>
      Effect.suspend(() => {
        compatibility.push(compatibilityOf(role, name, program.version, hello))
        const who = role === "server" ? "The server" : `The TUI "${name}"`
        if (harmless && hello?.confined !== true) {
          const why = hello === undefined ? "it did not load Drive's plugin" : "it can read outside the instance"
          return new OpenCodeError({ message: `${who} is not known to be harmless: ${why}.` })
        }
        if (hello !== undefined || opencode.compatibility !== "required") return Effect.void
        return new OpenCodeError({ message: `${who} did not load Drive's plugin, and compatibility is "required".` })
      }),
  }
})
