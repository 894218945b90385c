import { existsSync } from "node:fs"
import { holdWorkspace, newArtifacts, removeArtifacts, type Workspace } from "@drive/driver/workspace"
import { Signal } from "@drive/process"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type * as Scope from "effect/Scope"
import { type CommandError, commandError } from "../errors.ts"
import type { ClientApi, Closed, InstanceInfo, StartRequest } from "../protocol.ts"
import { claimName, readRecord, removeRecord, writeRecord } from "../registry.ts"
import { describeCause } from "../run-main.ts"
import { Journal } from "../record/journal.ts"
import { type Host, openPlainHost } from "./host.ts"
import { restoreProject } from "./project-snapshot.ts"
import { openRemoteHost } from "./remote-host.ts"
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
  private readonly journal = new Journal()
  private watchCheckout: WatchCheckout = () => Effect.void
  private closed: Closed = { recordings: [], errors: [] }

  constructor(
    readonly request: StartRequest,
    /** The file that this process's own output goes to. */
    private readonly log: string,
  ) {}

  /** Asks for a restart or the end. Calls that come later wait for what follows. */
  ask(order: "restart" | "stop"): void {
    if (this.order !== "stop") this.order = order
    this.changes.notify()
  }

  /** Waits while OpenCode starts or restarts, and gives it. */
  readonly host: Effect.Effect<Host, CommandError> = Effect.flatten(
    this.changes.until((): Effect.Effect<Host, CommandError> | undefined => {
      const { phase, order } = this
      if (phase.status === "failed" && order !== "restart") return Effect.fail(commandError(phase.error))
      if (order === "stop") return Effect.fail(commandError(`The instance "${this.request.name}" is stopping.`))
      return phase.status === "up" && order === undefined ? Effect.succeed(phase.host) : undefined
    }),
  )

  /** Waits until a run of OpenCode is over. */
  replacementOf(host: Host | undefined): Effect.Effect<"replaced"> {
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

  async info(): Promise<InstanceInfo> {
    const { phase, artifacts } = this
    const { name, visible, program } = this.request
    const opencode = program && { version: program.version, command: program.command }
    const state = phase.status === "up" ? await phase.host.control.status(null) : phase
    return { name, pid: process.pid, artifacts, opencode, visible, ...state }
  }

  /** Runs until it is stopped, or its first launch fails. By then the name is free and the artifacts are gone. */
  run(socket: string): Effect.Effect<Closed, Error> {
    return Effect.gen({ self: this }, function* () {
      const { name } = this.request
      yield* claimName(name, socket)
      const record = yield* readRecord(name)
      const prepared = record?.prepared === true && existsSync(record.artifacts)
      const artifacts = (this.artifacts = prepared ? record.artifacts : yield* newArtifacts)
      const workspace = yield* holdWorkspace(artifacts)
      yield* Effect.forkScoped(Effect.map(workspace.stopped, () => this.ask("stop")))
      yield* writeRecord(name, { artifacts, prepared: false, log: this.log })
      if (this.request.watch) this.watchCheckout = yield* watchSources(this.request, () => this.ask("restart"))
      while (this.order !== "stop") yield* Effect.scoped(this.runOnce(workspace))
      // What the user prepared is theirs until an instance has run in it.
      if (prepared && !this.hasStarted)
        yield* Effect.andThen(restoreProject(workspace.layout), writeRecord(name, record))
      else if (this.closed.kept === undefined) {
        const left = ({ message }: Error): void => this.note({ recordings: [], errors: [message] })
        yield* Effect.catch(Effect.andThen(removeArtifacts(artifacts), removeRecord(name)), (error) =>
          Effect.sync(() => left(error)),
        )
      }
      return this.phase.status === "failed" && !this.hasStarted ? yield* commandError(this.phase.error) : this.closed
    }).pipe(Effect.scoped)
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

  private open(workspace: Workspace): Effect.Effect<Host, Error, Scope.Scope> {
    const { script } = this.request
    if (script === undefined) return openPlainHost(workspace, this.request, this.journal)
    return openRemoteHost(workspace, { ...this.request, script }, (printed) =>
      this.listeners.forEach((listener) => listener(printed)),
    )
  }

  private runOnce(workspace: Workspace): Effect.Effect<void, never, Scope.Scope> {
    return Effect.gen({ self: this }, function* () {
      this.order = undefined
      this.enter({ status: "starting" })
      const opening = yield* this.open(workspace).pipe(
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
      this.note(yield* Effect.promise(async () => phase.host.control.close(null)))
    })
  }
}
