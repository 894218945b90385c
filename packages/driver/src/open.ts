import type { Frame } from "@drive/frame"
import { layoutOf, type OwnSettings } from "@drive/opencode"
import { messageOf } from "@drive/process"
import { warmUp } from "@drive/render"
import * as Cause from "effect/Cause"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import type { Interceptor } from "./actions.ts"
import { holdArtifacts, newArtifacts, removeArtifacts } from "./artifacts.ts"
import { type Capabilities, makeCapabilities, tuiOptions } from "./capabilities.ts"
import { watchForDropped } from "./dropped.ts"
import { type DriverError, LifecycleError } from "./errors.ts"
import { reportFailure } from "./failure-report.ts"
import { type Instance, openInstance } from "./instance.ts"
import type { DriverOptions, OwnerOptions } from "./options.ts"
import { notOurs, refuseOnOutsideServer } from "./outside.ts"
import { applyProject } from "./project.ts"
import type { AbsolutePath, RunReport } from "./report.ts"
import { noteInput } from "./input-notes.ts"
import { exportAll, type Exports } from "./screen/recording.ts"
import { CurrentWait } from "./screen/session.ts"
import { showHere } from "./screen/viewer.ts"
import { ServerRunner } from "./server.ts"
import { checkPluginViews, drainModel } from "./settlement.ts"
import { declare } from "./tools/declaration.ts"
import { makeTools } from "./tools/tools.ts"
import { followActions } from "./trace/follow.ts"
import { explainTimeouts } from "./trace/missed.ts"
import { saveWantedTrace } from "./trace/write.ts"
import type { Tui } from "./tui.ts"
import { primaryTui, TuiRunner } from "./tuis.ts"
import type { Driver } from "./types.ts"
import { serverWork } from "./ui/settle.ts"

/** A driver as its owner holds it: the command, the test fixture or the capture that runs a program on it. */
export interface DriverHandle {
  readonly instance: Instance
  readonly tuis: TuiRunner
  /** Launches what the options ask for. Where that is no TUI, the driver's `tui` and `ui` are null. */
  readonly launch: Effect.Effect<Driver, DriverError>
  /** Fails an effect as soon as the server, the model or a tool's handler does. */
  readonly guard: Instance["guard"]
  /** What each TUI shows, or showed last. */
  screens(): ReadonlyMap<string, Frame>
  /** Whether the server may have imported any of these files of its checkout. */
  serverImports(paths: ReadonlyArray<string>): Effect.Effect<boolean>
  /** Waits until every queued response has been played, and fails if a plugin's view has crashed. */
  readonly drain: Effect.Effect<void, DriverError>
  /** Exports the recordings so far. */
  readonly exportRecordings: Effect.Effect<Exports>
  /** Ends the TUIs and the server, and exports the recordings. */
  readonly close: Effect.Effect<Exports>
  /** As `close`, where the artifacts are about to be removed. A TUI then gets no time to flush its log. */
  readonly discard: Effect.Effect<Exports>
}

/** Schema is slow to load, and a `start` with no script has nothing to check. */
const checks = Effect.promise(() => import("./check.ts"))

const checkArguments: Interceptor = (action, operation) =>
  action.args.length === 0
    ? operation
    : Effect.flatMap(checks, (check) => Effect.andThen(check.checkArguments(action), operation))

/** Artifacts for one run. `stopped` completes when `prune --force` asks for its end. */
const ownArtifacts = Effect.fnUntraced(function* (keep: boolean) {
  const artifacts = yield* newArtifacts
  const { stopped } = yield* holdArtifacts(artifacts)
  const remove = Effect.catch(removeArtifacts(artifacts), ({ message }) => Console.error(message))
  if (!keep) yield* Effect.addFinalizer(() => remove)
  return { artifacts, stopped }
})

/** Plays out the model, ends OpenCode, exports the recordings and gives the report. */
const settle = Effect.fnUntraced(function* (
  { instance, drain, close, discard }: DriverHandle,
  retained: boolean,
): Effect.fn.Return<RunReport, DriverError> {
  yield* drain
  const { recordings, errors } = yield* retained ? close : discard
  if (errors[0] !== undefined) return yield* errors[0]
  return {
    artifacts: instance.layout.home as AbsolutePath,
    retained,
    recordings: recordings as ReadonlyArray<AbsolutePath>,
    compatibility: instance.compatibility,
  }
})

/** Ends a run whether or not it was settled. It exports the recordings and, if the run failed, keeps the evidence. */
const finish = Effect.fnUntraced(function* (
  handle: DriverHandle,
  options: Pick<DriverOptions, "trace">,
  exit: Exit.Exit<unknown, unknown>,
) {
  const screens = handle.screens()
  const { recordings, errors } = yield* handle.close
  const told = Exit.isSuccess(exit) ? undefined : messageOf(Cause.squash(exit.cause))
  for (const { message } of errors) if (message !== told) yield* Console.error(message)
  if (Exit.isSuccess(exit)) return yield* saveWantedTrace(handle.instance, options)
  for (const path of recordings) yield* Console.error(`Recording: ${path}`)
  if (!Cause.hasInterruptsOnly(exit.cause)) yield* reportFailure(handle.instance, screens, exit.cause)
})

/** Names, all at once, what OpenCode goes without. */
const tellNotices = ({ setup: { notices } }: Instance): Effect.Effect<void> =>
  notices.size === 0
    ? Effect.void
    : Console.error(["OpenCode ignores some of the files' settings:", ...notices].join("\n  "))

const assemble = Effect.fnUntraced(function* (
  artifacts: string,
  options: DriverOptions<unknown, unknown>,
  ownSettings: OwnSettings,
  owner: OwnerOptions,
): Effect.fn.Return<DriverHandle, DriverError, Scope.Scope> {
  const declared = yield* declare(options.tools)
  const outside = options.opencode?.server !== undefined
  const needsOwnServer = {
    network: options.network,
    harmless: options.harmless,
    tools: declared.size,
    plugins: options.plugins?.length,
    session: options.session,
  }
  const [ours] = Object.entries(needsOwnServer).find(([, given]) => given) ?? []
  if (outside && ours !== undefined) return yield* notOurs(`The option ${ours}`)
  const instance = yield* openInstance(artifacts, options, { simulated: [...declared.keys()], own: ownSettings }, owner)
  const checkDropped = yield* watchForDropped(instance)
  instance.actions.intercept(followActions(instance.trace))
  instance.actions.intercept(explainTimeouts(instance, () => serverWork(instance)))
  instance.actions.intercept(checkArguments)
  instance.actions.intercept(({ name }, operation) =>
    Effect.provideService(operation, CurrentWait, { operation: name, timeout: options.timeout }),
  )
  instance.actions.intercept(noteInput)
  if (outside) instance.actions.intercept(refuseOnOutsideServer)

  const tools = yield* makeTools(instance, declared)
  const processes = yield* Scope.fork(yield* Effect.scope, "parallel")
  const server = new ServerRunner(instance, processes)
  const tuis = new TuiRunner(instance, server, processes)
  const manual = options.launch === "manual"
  if (instance.opened?.replay && (manual || declared.size > 0))
    return yield* new LifecycleError({
      message:
        "A replay starts with OpenCode and answers every tool itself, so it takes neither tools nor a manual launch.",
    })
  const capabilities = yield* makeCapabilities({ instance, server, tuis, tools }, options, manual ? owner.tui : {})

  const launchPrimary = Effect.fnUntraced(function* (own: Exclude<DriverOptions["tui"], false>) {
    // A TUI may quit over a server that cannot load the project, whose own error says more.
    const serverLoaded = server.changes.until(() => server.loaded)
    const primary = Effect.tapErrorTag(
      tuis.launch(primaryTui, tuiOptions(own, owner.tui)),
      "TerminalExitedError",
      () => serverLoaded,
    )
    const [, tui] = yield* Effect.all([server.launch, primary], { concurrency: 2 })
    const terminal = tuis.sessions.get(primaryTui)?.terminal
    if (owner.artifacts !== undefined || terminal === undefined) return tui
    // The painter loads while the program waits for OpenCode to take its first input.
    yield* Effect.forkDetach(Effect.delay(warmUp, 1))
    if (options.opencode?.visible) yield* Effect.forkIn(showHere(terminal, own?.viewport === undefined), processes)
    return tui
  })
  const launched: Effect.Effect<Tui | null, DriverError> = manual
    ? Effect.succeed(null)
    : options.tui === false
      ? Effect.as(server.launch, null)
      : launchPrimary(options.tui)
  const beginReplay = Effect.suspend(() =>
    Scope.provide(instance.opened?.play(instance, server.endpoint) ?? Effect.void, processes),
  )
  const exportRecordings = Effect.suspend(() =>
    exportAll(tuis.recorders.filter(({ wantsVideo }) => wantsVideo).map((recorder) => recorder.finish)),
  )
  const close = Effect.andThen(Scope.close(processes, Exit.void), exportRecordings)
  const killTuis = Effect.suspend(() =>
    Effect.forEach([...tuis.open.values()], ({ process }) => process.session.terminal.kill),
  )
  const settled = yield* Effect.cached(Effect.suspend(() => settle(handle, options.keepArtifacts === true)))
  const handle: DriverHandle = {
    instance,
    tuis,
    exportRecordings,
    launch: Effect.flatMap(launched, (tui) =>
      Effect.as(Effect.andThen(tellNotices(instance), beginReplay), driverOf(capabilities, tui, settled)),
    ),
    guard: instance.guard,
    screens: () => new Map(Array.from(tuis.sessions, ([name, { terminal }]) => [name, terminal.screen.frame()])),
    serverImports: (paths) => server.imports(paths),
    drain: Effect.all(
      [checkDropped, drainModel(instance, tuis, options.llm?.settlementTimeout), checkPluginViews(tuis)],
      { discard: true },
    ),
    close,
    discard: Effect.zipWith(killTuis, close, (_, exports) => exports, { concurrent: true }),
  }
  return handle
})

const driverOf = (capabilities: Capabilities, tui: Tui | null, settled: ReturnType<Driver["settle"]>): Driver =>
  ({ ...capabilities, tui, ui: tui?.ui ?? null, settle: () => settled }) as Driver

/**
 * Makes a driver, for a program, a script, a test, a flow or a live instance. It writes the project and opens the
 * instance; `launch` starts OpenCode, and the scope ends it. With no options, the project is used as it is.
 */
export const openDriver = Effect.fnUntraced(function* <E = never, R = never>(
  options: DriverOptions<E, R> | undefined,
  owner: OwnerOptions = {},
): Effect.fn.Return<DriverHandle, E | DriverError, R | Scope.Scope> {
  if (options !== undefined) yield* (yield* checks).checkOptions(options)
  const { artifacts, stopped } =
    owner.artifacts === undefined
      ? yield* ownArtifacts(options?.keepArtifacts === true)
      : { artifacts: owner.artifacts, stopped: undefined }
  const own = options === undefined ? { config: {}, tuiConfig: {} } : yield* applyProject(layoutOf(artifacts), options)
  const handle = yield* assemble(artifacts, options ?? {}, own, owner)
  if (stopped === undefined) return handle
  const pruned = (): void =>
    handle.instance.fail(new LifecycleError({ message: "The run was stopped by prune --force." }))
  yield* Effect.forkScoped(Effect.map(stopped, pruned))
  yield* Effect.addFinalizer((exit) => finish(handle, options ?? {}, exit))
  return handle
})
