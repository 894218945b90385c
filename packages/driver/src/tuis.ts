import { defaultViewport, frameText, type Viewport } from "@drive/frame"
import { ordinaryBoot, pluginEnv } from "@drive/opencode"
import { type Command, Signal, uniqueId } from "@drive/process"
import { checkColors, checkViewport, type ColorScheme, openTerminal, type TimelineWriter } from "@drive/terminal"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { type DriverError, LifecycleError } from "./errors.ts"
import type { Instance } from "./instance.ts"
import { checkName } from "./media.ts"
import type { TuiOptions } from "./options.ts"
import { Recorder } from "./screen/recording.ts"
import type { ServerRunner } from "./server.ts"
import { RunningTui, type Tui, type TuiProcess } from "./tui.ts"
import { awaitBoot, loadError } from "./ui/boot.ts"
import { shownSession, showSession } from "./ui/reopen.ts"
import { TuiSession } from "./ui/session.ts"

/** Launches further TUIs, which share the server and the model. */
export interface Tuis {
  readonly launch: {
    (options?: TuiOptions): Effect.Effect<Tui, DriverError>
    (name: string, options?: TuiOptions): Effect.Effect<Tui, DriverError>
  }
  /** Ends each TUI and launches it afresh, with its size and its open session. `ui` then controls the new one. */
  readonly relaunch: () => Effect.Effect<void, DriverError>
}

/** The name of the TUI that is launched with the server. */
export const primaryTui = "main"

const openSession = Effect.fnUntraced(function* (
  instance: Instance,
  name: string,
  { viewport, colors, typingMs }: { viewport: Viewport; colors: ColorScheme; typingMs: number | undefined },
  timeline: TimelineWriter | undefined,
  overrides: NodeJS.ProcessEnv,
): Effect.fn.Return<TuiSession, DriverError, Scope.Scope> {
  const { generation, relays, layout } = instance
  const id = uniqueId()
  const command: Command = [...instance.command, ...generation.tuiArgs(instance.outside?.url ?? relays.tuis.url)]
  const env = { ...instance.env.tui, ...overrides, [pluginEnv.tui]: id }
  const tape = instance.trace.tape(name)
  tape.begin(viewport)
  const recorders = timeline === undefined ? [tape] : [tape, timeline]
  const terminal = yield* openTerminal(command, {
    viewport,
    colors,
    recorders,
    cwd: layout.project,
    env,
    label: `The TUI "${name}"`,
  })
  tape.follow(terminal.screen)
  yield* Effect.addFinalizer(() => Effect.sync(() => tape.end()))
  const session = new TuiSession(instance, terminal, id, { timeline, typingMs })
  yield* Effect.forEach([instance.plugins.changes, instance.workChanges], (signal) => signal.forwardTo(session.changes))
  return session
})

/** Launches and keeps the TUIs of an instance. */
export class TuiRunner {
  /** Those that take input, by name. */
  readonly open = new Map<string, RunningTui>()
  /** The last session under each name, also while it boots and after it has closed. */
  readonly sessions = new Map<string, TuiSession>()
  /** Notified when one opens, or a relaunch fails. */
  readonly changes = new Signal()
  readonly recorders: Array<Recorder> = []
  /** Why the last relaunch failed, if it did. */
  relaunchError: DriverError | undefined
  private readonly takenNames = new Set<string>()
  private readonly toRelaunch = new Set<RunningTui>()
  private unnamed = 1

  constructor(
    private readonly instance: Instance,
    private readonly server: ServerRunner,
    private readonly scope: Scope.Scope,
  ) {}

  launch(name: string = `tui-${++this.unnamed}`, options: TuiOptions = {}): Effect.Effect<Tui, DriverError> {
    return Effect.map(this.spawn(name, options), (process) => {
      const tui = new RunningTui(name, process, this.instance.actions)
      this.list(tui)
      return tui.api
    })
  }

  /** Ends each TUI and launches another like it, in the same session. One that fails to start is tried again next time. */
  readonly relaunch: Effect.Effect<void, DriverError> = Effect.gen({ self: this }, function* () {
    this.relaunchError = undefined
    for (const tui of this.open.values()) {
      const shown = yield* shownSession(tui.process.session)
      if (shown !== undefined) tui.lastSession = shown
      tui.relaunching = true
      this.toRelaunch.add(tui)
      yield* tui.process.close
    }
    if (this.toRelaunch.size === 0) yield* new LifecycleError({ message: "No TUI is open." })
    const noteError = (error: DriverError): Effect.Effect<void> =>
      Effect.sync(() => {
        this.relaunchError = error
        this.changes.notify()
      })
    for (const tui of this.toRelaunch) yield* Effect.tapError(this.replace(tui), noteError)
  })

  private replace(tui: RunningTui): Effect.Effect<void, DriverError> {
    return Effect.gen({ self: this }, function* () {
      const { session } = tui.process
      const options = { ...tui.process.options, viewport: session.terminal.screen.viewport }
      const process = yield* this.instance.guard(this.spawn(tui.name, options))
      if (tui.lastSession !== null)
        yield* Effect.onError(showSession(process.session, tui.lastSession), () => process.close)
      this.toRelaunch.delete(tui)
      tui.relaunched(process)
      this.list(tui)
    })
  }

  /** Gives the usual colours to each terminal that has none of its own. */
  followThemeMode(): void {
    for (const { process } of this.open.values())
      if (process.options.colors === undefined) process.session.terminal.recolor(this.instance.usualColors())
  }

  private list(tui: RunningTui): void {
    this.open.set(tui.name, tui)
    this.changes.notify()
  }

  private spawn(name: string, options: TuiOptions): Effect.Effect<TuiProcess, DriverError> {
    return Effect.suspend(() => {
      if (this.server.upstream === "down")
        return new LifecycleError({ message: "No server is running. Call server.launch() before tuis.launch()." })
      if (this.takenNames.has(name))
        return new LifecycleError({ message: `A TUI called "${name}" is open. Close it, or pick another name.` })
      this.takenNames.add(name)
      const scope = Scope.forkUnsafe(this.scope)
      const close = Scope.close(scope, Exit.void)
      const freeName = Effect.sync(() => this.takenNames.delete(name))
      return Scope.addFinalizer(scope, freeName).pipe(
        Effect.andThen(this.start(name, options, close)),
        Scope.provide(scope),
        Effect.onError(() => close),
      )
    })
  }

  private start(
    name: string,
    options: TuiOptions,
    close: Effect.Effect<void>,
  ): Effect.Effect<TuiProcess, DriverError, Scope.Scope> {
    const { instance, server } = this
    return Effect.gen({ self: this }, function* () {
      yield* Effect.fromResult(checkName("a TUI", name))
      const viewport = yield* Effect.fromResult(checkViewport(options.viewport ?? defaultViewport))
      const colors = yield* Effect.fromResult(checkColors(options.colors ?? instance.usualColors()))
      const recorder = options.recording ? yield* Recorder.start(instance.media, name, viewport) : undefined
      let besideServer = false
      const boot = (overrides: NodeJS.ProcessEnv) =>
        Effect.gen({ self: this }, function* () {
          besideServer = server.loaded === undefined
          const session = yield* openSession(
            instance,
            name,
            { viewport, colors, typingMs: options.typingMs },
            recorder?.writer,
            overrides,
          )
          this.sessions.set(name, session)
          return { session, failures: yield* awaitBoot(session, server, name) }
        })
      // A TUI gives a silent server five seconds, which one that starts beside it may need more than.
      const gaveUpOnServer = (error: DriverError): boolean =>
        error._tag === "TerminalExitedError" &&
        besideServer &&
        server.upstream !== "down" &&
        frameText(error.frame).includes("Could not reach")
      // A crash in a fast boot aborts the TUI's first requests, and it exits over those before it has shown the reason.
      const crashed = (error: DriverError): boolean =>
        error._tag === "TerminalExitedError" && error.status.code === 1 && server.upstream !== "down"
      const booted = Effect.catchIf(Effect.retry(boot({}), { while: gaveUpOnServer }), crashed, () =>
        boot(ordinaryBoot),
      )
      // The recording ends first, so that its last screen is not that of the TUI quitting. Export reports a failure.
      const endRecording = Effect.addFinalizer(() => Effect.ignore(recorder?.writer.close ?? Effect.void))
      const { session, failures } = yield* Effect.ensuring(booted, endRecording)
      // Its log has the reason, and is flushed when it ends.
      if (failures.length > 0) return yield* Effect.andThen(close, () => loadError(instance.layout.home, failures))
      if (instance.opened !== undefined) yield* showSession(session, instance.opened.id)
      recorder?.writer.note({ ready: true })
      if (recorder !== undefined) this.recorders.push(recorder)
      yield* Effect.addFinalizer(() => Effect.sync(() => this.open.delete(name)))
      const recording = recorder && instance.actions.wrap("tui.recording.", recorder.api, { tui: name })
      return { session, options, recording, close }
    })
  }
}
