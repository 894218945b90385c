import { existsSync } from "node:fs"
import { copyProject, holdArtifacts, newArtifacts, removeArtifacts } from "@drive/driver"
import { layoutOf } from "@drive/opencode"
import { Signal } from "@drive/process"
import { Console } from "effect/Console"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as FiberSet from "effect/FiberSet"
import type * as Scope from "effect/Scope"
import { type CommandError, commandError, StoppingError } from "../errors.ts"
import type { ClientApi, Closed, InstanceInfo, StartRequest } from "../protocol.ts"
import { claimName, readRecord, removeRecord, writeRecord } from "../registry.ts"
import { describeCause } from "../run-main.ts"
import { ProgramRecorder } from "../record/program.ts"
import { type Host, openHost } from "./host.ts"
import { restoreProject } from "./project-snapshot.ts"
import { openHostInChild } from "./script-process.ts"
import { type WatchCheckout, watchSources } from "./watch.ts"

type Phase =
  | { readonly status: "starting" | "stopping" }
  | { readonly status: "up"; readonly host: Host }
  | { readonly status: "failed"; readonly error: string }

/** The life of one named instance: a name, its artifacts, and one run of OpenCode after another until it is stopped. */
export class Supervisor {
  readonly changes = new Signal()
  /** Who hears what a script prints. */
  readonly listeners = new Set<ClientApi["output"]>()
  /** Whether OpenCode has ever been ready. */
  hasStarted = false
  private phase: Phase = { status: "starting" }
  private order: "restart" | "stop" | undefined
  private artifacts: string | undefined
  private readonly recorder: ProgramRecorder | undefined
  private watchCheckout: WatchCheckout = () => Effect.void
  private closed: Closed = { recordings: [], errors: [] }

  constructor(
    readonly request: StartRequest,
    /** The file that this process's own output goes to. */
    private readonly log: string,
  ) {
    this.recorder = request.recordScript && new ProgramRecorder(request.recordScript)
  }

  /** Asks for a restart or the end. Calls that come later wait for what follows. */
  ask(order: "restart" | "stop"): void {
    if (this.order !== "stop") this.order = order
    this.changes.notify()
  }

  /** Waits while OpenCode starts or restarts, and gives it. */
  readonly host: Effect.Effect<Host, CommandError | StoppingError> = Effect.flatten(
    this.changes.until((): Effect.Effect<Host, CommandError | StoppingError> | undefined => {
      const { phase, order } = this
      if (phase.status === "failed" && order !== "restart") return Effect.fail(commandError(phase.error))
      if (order === "stop") return new StoppingError({ message: `The instance "${this.request.name}" is stopping.` })
      return phase.status === "up" && order === undefined ? Effect.succeed(phase.host) : undefined
    }),
  )

  /** Waits until a run of OpenCode is over. */
  replacementOf(host: Host): Effect.Effect<"replaced"> {
    return this.changes.until(() => (this.phase.status === "up" && this.phase.host === host ? undefined : "replaced"))
  }

  /** Waits until OpenCode is up or the instance is stopping, and tells of each restart that fails meanwhile. */
  outlastFailures(onFailure: (error: string) => void): Effect.Effect<true> {
    return this.changes.until(() => {
      const { phase, order } = this
      if (phase.status === "failed" && order === undefined) onFailure(phase.error)
      return order === "stop" || (phase.status === "up" && order === undefined) || undefined
    })
  }

  readonly info: Effect.Effect<InstanceInfo, Error> = Effect.gen({ self: this }, function* () {
    const { phase, artifacts } = this
    const { name, visible, program } = this.request
    const opencode = program && { version: program.version, command: program.command }
    const state = phase.status === "up" ? yield* phase.host.control.status(null) : phase
    return { name, pid: process.pid, artifacts, opencode, visible, ...state }
  })

  /** Runs until it is stopped, or its first launch fails. By then the name is free and the artifacts are gone. */
  run(socket: string): Effect.Effect<Closed, Error> {
    return Effect.gen({ self: this }, function* () {
      const { name } = this.request
      yield* claimName(name, socket)
      const record = yield* readRecord(name)
      const prepared = record?.prepared === true && existsSync(record.artifacts)
      const artifacts = (this.artifacts = prepared ? record.artifacts : yield* newArtifacts)
      const { stopped } = yield* holdArtifacts(artifacts)
      yield* Effect.forkScoped(Effect.map(stopped, () => this.ask("stop")))
      yield* writeRecord(name, { artifacts, prepared: false, log: this.log })
      const fork = yield* FiberSet.makeRuntime()
      if (this.request.watch)
        this.watchCheckout = yield* watchSources(this.request, (paths) => fork(this.reload(paths)))
      yield* this.copyIn(artifacts)
      while (this.order !== "stop") yield* Effect.scoped(this.runOnce(artifacts))
      // What the user prepared is theirs until an instance has run in it.
      if (prepared && !this.hasStarted)
        yield* Effect.andThen(restoreProject(layoutOf(artifacts)), writeRecord(name, record))
      else if (this.closed.kept === undefined) {
        const left = ({ message }: Error): void => this.note({ recordings: [], errors: [message] })
        yield* Effect.catch(Effect.andThen(removeArtifacts(artifacts), removeRecord(name)), (error) =>
          Effect.sync(() => left(error)),
        )
      }
      return this.phase.status === "failed" && !this.hasStarted ? yield* commandError(this.phase.error) : this.closed
    }).pipe(Effect.scoped)
  }

  /** Takes up changed files: by launching the TUIs afresh where that is enough, and else by a restart. */
  private reload(paths: ReadonlyArray<string>): Effect.Effect<void> {
    const { phase, order } = this
    const reloaded =
      phase.status === "up" && order === undefined ? phase.host.control.reloadTuis(paths) : Effect.succeed(false)
    return Effect.map(
      Effect.orElseSucceed(reloaded, () => false),
      (done) => (done ? undefined : this.ask("restart")),
    )
  }

  /** What the driver has to say goes to whoever waits for the instance. */
  private told<A, E, R>(effect: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> {
    const error = (text: string): void =>
      this.listeners.forEach((hear) => hear({ stream: "stderr", text: `${text}\n` }))
    return Effect.provideService(effect, Console, { ...console, error })
  }

  private copyIn(artifacts: string): Effect.Effect<void> {
    const { project } = this.request
    if (project === undefined) return Effect.void
    return Effect.catch(this.told(copyProject(project, layoutOf(artifacts).project)), ({ message }) =>
      Effect.sync(() => this.enter({ status: "failed", error: message })),
    )
  }

  private note({ recordings, errors, kept }: Closed): void {
    this.closed = {
      recordings: [...this.closed.recordings, ...recordings],
      errors: [...this.closed.errors, ...errors],
      kept,
    }
  }

  private enter(phase: Phase): void {
    this.phase = phase
    this.hasStarted ||= phase.status === "up"
    if (phase.status === "failed" && !this.hasStarted) this.order = "stop"
    this.changes.notify()
  }

  private open(artifacts: string): Effect.Effect<Host, unknown, Scope.Scope> {
    const { script } = this.request
    if (script === undefined) return this.told(openHost(artifacts, this.request, { recorder: this.recorder }))
    return openHostInChild({ artifacts, request: { ...this.request, script } }, (printed) =>
      this.listeners.forEach((listener) => listener(printed)),
    )
  }

  private runOnce(artifacts: string): Effect.Effect<void, Error, Scope.Scope> {
    return Effect.gen({ self: this }, function* () {
      this.order = undefined
      this.enter({ status: "starting" })
      const opening = yield* this.open(artifacts).pipe(
        Effect.tap(({ checkout }) => this.watchCheckout(checkout)),
        Effect.matchCause({
          onSuccess: (host) => this.enter({ status: "up", host }),
          onFailure: (cause) => this.enter({ status: "failed", error: describeCause(cause) }),
        }),
        Effect.forkChild,
      )
      const order = yield* this.changes.until(() => this.order)
      yield* Fiber.interrupt(opening)
      const { phase } = this
      if (phase.status !== "up") return
      this.enter({ status: order === "stop" ? "stopping" : "starting" })
      const { control, keepArtifacts } = phase.host
      const discard = order === "stop" && !keepArtifacts
      const closed = yield* Effect.andThen(control.interrupt(null), control.close({ discard }))
      this.note({ ...closed, kept: keepArtifacts ? artifacts : undefined })
    })
  }
}
