import { defaultViewport } from "@drive/frame"
import { pluginEnv } from "@drive/opencode"
import { type Command, Signal, uniqueId } from "@drive/process"
import { checkViewport, openTerminal } from "@drive/terminal"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import type { Backend } from "./backend.ts"
import { awaitBoot, complaintError } from "./boot.ts"
import { type DriverError, LifecycleError } from "./errors.ts"
import { located } from "./located.ts"
import { checkName } from "./media.ts"
import type { TuiOptions } from "./options.ts"
import { type Recorder, type Recording, startRecording } from "./recording.ts"
import { onBackendChange } from "./rest.ts"
import type { ServerSlot } from "./server.ts"
import { makeActions } from "./ui/actions.ts"
import { Channel } from "./ui/channel.ts"
import { makeQueries } from "./ui/queries.ts"
import { settle } from "./ui/settle.ts"
import type { Ui } from "./ui/types.ts"

/** One running TUI. */
export interface Tui {
  readonly name: string
  readonly pid: number
  readonly ui: Ui
  /** Present when it was launched with `recording: true`. */
  readonly recording: Recording | undefined
  /** Ends it, which frees its name. Its recording is exported at settlement. */
  readonly close: () => Effect.Effect<void>
}

/** Launches further TUIs, which share the server and the model. */
export interface Tuis {
  readonly launch: {
    (options?: TuiOptions): Effect.Effect<Tui, DriverError>
    (name: string, options?: TuiOptions): Effect.Effect<Tui, DriverError>
  }
}

/** A TUI, with the ways to it that only Drive uses. */
export interface OpenTui {
  readonly tui: Tui
  readonly channel: Channel
}

const openChannel = Effect.fnUntraced(function* (
  backend: Backend,
  name: string,
  options: Pick<Parameters<typeof openTerminal>[1], "viewport" | "timeline">,
): Effect.fn.Return<Channel, DriverError, Scope.Scope> {
  const { program, generation, relays, setup } = backend
  const id = uniqueId()
  const command: Command = [...program.command, ...generation.tuiArgs(backend.outside?.url ?? relays.tuis.url)]
  const env = { ...backend.env.tui, [pluginEnv.tui]: id }
  const terminal = yield* openTerminal(command, {
    ...options,
    cwd: setup.layout.project,
    env,
    label: `The TUI "${name}"`,
  })
  const channel = new Channel(backend, terminal, id)
  const subscriptions = [
    backend.link.changes.subscribe(channel.changes.notify),
    onBackendChange(backend, channel.changes.notify),
  ]
  yield* Effect.addFinalizer(() => Effect.sync(() => subscriptions.forEach((unsubscribe) => unsubscribe())))
  return channel
})

/** The TUIs of an instance. */
export class TuiSet {
  /** Those that take input, by name. */
  readonly open = new Map<string, OpenTui>()
  /** The last to have each name, also while it boots and after it has closed. */
  readonly channels = new Map<string, Channel>()
  /** Notified when one opens. */
  readonly changes = new Signal()
  readonly recorders: Array<Recorder> = []
  private readonly names = new Set<string>()
  private unnamed = 1

  constructor(
    private readonly backend: Backend,
    private readonly server: ServerSlot,
    private readonly scope: Scope.Scope,
  ) {}

  readonly api: Tuis = located({
    launch: (first?: string | TuiOptions, second?: TuiOptions) =>
      Effect.suspend(() =>
        typeof first === "string" ? this.launch(first, second) : this.launch(`tui-${++this.unnamed}`, first),
      ),
  })

  launch(name: string, options: TuiOptions = {}): Effect.Effect<Tui, DriverError> {
    return Effect.suspend(() => {
      if (this.server.upstream === "down") {
        return new LifecycleError({ message: "No server is running. Call server.launch() before tuis.launch()." })
      }
      if (this.names.has(name))
        return new LifecycleError({ message: `A TUI called "${name}" is open. Close it, or pick another name.` })
      this.names.add(name)
      const scope = Scope.forkUnsafe(this.scope)
      const close = Scope.close(scope, Exit.void)
      const forget = Effect.sync(() => this.names.delete(name))
      return Scope.addFinalizer(scope, forget).pipe(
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
  ): Effect.Effect<Tui, DriverError, Scope.Scope> {
    const { backend, server } = this
    return Effect.gen({ self: this }, function* () {
      yield* Effect.fromResult(checkName("a TUI", name))
      const viewport = yield* Effect.fromResult(checkViewport(options.viewport ?? defaultViewport))
      const recorder = options.recording ? yield* startRecording(backend.workspace.media, name, viewport) : undefined
      const boot = Effect.flatMap(openChannel(backend, name, { viewport, timeline: recorder?.writer }), (channel) => {
        this.channels.set(name, channel)
        return Effect.map(awaitBoot(channel, server, name), (complaints) => ({ channel, complaints }))
      })
      // The recording ends first, so that its last screen is not that of the TUI quitting. Export reports a failure.
      const endRecording = Effect.addFinalizer(() => Effect.ignore(recorder?.writer.close ?? Effect.void))
      let early = false
      const { channel, complaints } = yield* Effect.sync(() => (early = server.loaded === undefined)).pipe(
        Effect.andThen(boot),
        // A TUI gives a silent server five seconds, which one that starts beside it may need more than.
        Effect.retry({
          while: (error) =>
            error._tag === "TerminalExitedError" &&
            early &&
            server.upstream !== "down" &&
            /Could not reach/.test(error.message),
        }),
        Effect.ensuring(endRecording),
      )
      // Its log has the reason, and is flushed when it ends.
      if (complaints.length > 0)
        return yield* Effect.andThen(close, () => complaintError(backend.setup.layout.home, complaints))
      if (recorder !== undefined) this.recorders.push(recorder)
      const ui = located<Ui>({
        ...makeActions(channel),
        ...makeQueries(channel),
        settle: (wait) => settle(channel, wait),
      })
      const tui: Tui = {
        name,
        ui,
        pid: channel.terminal.pid,
        recording: recorder && located(recorder.recording),
        close: () => close,
      }
      this.open.set(name, { tui, channel })
      yield* Effect.addFinalizer(() => Effect.sync(() => this.open.delete(name)))
      this.changes.notify()
      return tui
    })
  }
}
