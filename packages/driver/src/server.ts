import { join } from "node:path"
import {
  type ClientOf,
  type Endpoint,
  type GenerationNumber,
  type Loaded,
  logTail,
  markStrays,
  missingModel,
  type Observer,
  startServer,
  username,
} from "@drive/opencode"
import { removeInside, Signal } from "@drive/process"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import type { Instance } from "./instance.ts"
import { type DriverError, LifecycleError, OpenCodeError } from "./errors.ts"
import type { Upstream } from "./relay.ts"

/** OpenCode's server. Its URL and credentials stay the same when it is launched again. */
export interface Server<G extends GenerationNumber = 2> extends Endpoint {
  /** Starts it, waits until it has loaded the project, and gives its client. One runs at a time. */
  readonly launch: () => Effect.Effect<ClientOf<G>, DriverError>
  /** Ends it. TUIs stay, and connect again after the next `launch`. */
  readonly kill: () => Effect.Effect<void, LifecycleError>
}

/** The longest that the server or a TUI may take to start, on however busy a machine. */
export const startSeconds = 90

/** How long after a broken connection the end of its process may be reported. */
const exitNoticeMs = 1000

const hasTools = ({ toolRouter: { set } }: Instance): boolean => set.simulated.length + set.dynamic.length > 0

const noPlugin = (log: string): OpenCodeError =>
  new OpenCodeError({
    message: `Drive's plugin is not loaded in the server, so tools cannot be simulated, and the real ones must not run.${logTail(log)}`,
  })

/** Starts, stops and restarts the instance's server. */
export class ServerRunner {
  readonly changes = new Signal()
  /** What the running server found in the project. Undefined until it has loaded. */
  loaded: Loaded | undefined
  upstream: Upstream | "outside" = "down"
  private running: Scope.Closeable | undefined

  constructor(
    private readonly instance: Instance,
    private readonly scope: Scope.Scope,
  ) {}

  get endpoint(): Endpoint {
    const { relays, setup, outside } = this.instance
    return {
      url: outside?.url ?? relays.clients.url,
      username,
      password: setup.password,
    }
  }

  readonly launch: Effect.Effect<void, DriverError> = Effect.suspend(() => {
    if (this.running !== undefined) {
      return new LifecycleError({
        message: "The server is running already. Call server.kill() before launching it again.",
      })
    }
    const scope = (this.running = Scope.forkUnsafe(this.scope))
    this.route("starting")
    const { outside } = this.instance
    return Effect.addFinalizer(() => Effect.sync(() => this.forget())).pipe(
      Effect.andThen(outside ? this.join(outside) : this.start()),
      Scope.provide(scope),
      Effect.onError(() => Scope.close(scope, Exit.void)),
    )
  })

  readonly kill: Effect.Effect<void, LifecycleError> = Effect.suspend(() =>
    this.running === undefined
      ? new LifecycleError({ message: "No server is running. Call server.launch() first." })
      : Scope.close(this.running, Exit.void),
  )

  /** Whether it has imported any of these files. Where its plugin cannot say, it may have. */
  imports(paths: ReadonlyArray<string>): Effect.Effect<boolean> {
    const asked = Effect.tryPromise(async () => this.instance.plugins.inServer()[0]?.peer.call("hasImported", paths))
    return Effect.match(asked, { onSuccess: (answer) => answer ?? true, onFailure: () => true })
  }

  private route(upstream: Upstream): void {
    this.upstream = upstream
    for (const relay of Object.values(this.instance.relays)) relay.route(upstream)
    this.changes.notify()
  }

  private forget(): void {
    this.running = this.loaded = undefined
    this.route("down")
    this.instance.activity.reset()
  }

  /** The TUIs reach someone else's server directly, so the relays stay shut. */
  private join(endpoint: Endpoint): Effect.Effect<void, DriverError, Scope.Scope> {
    return Effect.map(this.instance.generation.follow(endpoint, this.instance.activity), () => {
      this.loaded = { plugin: false, model: true }
      this.upstream = "outside"
      this.changes.notify()
    })
  }

  private start(): Effect.Effect<void, DriverError, Scope.Scope> {
    const { instance } = this
    const { command, generation, setup, env } = instance
    const log = join(setup.layout.logs, "server.log")
    return Effect.gen({ self: this }, function* () {
      yield* removeInside(setup.layout.logs, log)
      const server = yield* startServer([...command, ...generation.serverArgs], {
        cwd: setup.layout.project,
        env: { ...env.server, ...(yield* markStrays) },
        log,
      })
      const observer: Observer = {
        activity: instance.activity,
        hasPlugin: () => instance.plugins.inServer().length > 0,
        onPluginLost: () => (hasTools(instance) ? instance.fail(noPlugin(log)) : undefined),
      }
      const loaded = yield* server.listening.pipe(
        Effect.tap((url) => Effect.sync(() => this.route(Number(new URL(url).port)))),
        Effect.flatMap((url) =>
          generation.load(setup, { endpoint: { url, username, password: setup.password }, log }, observer),
        ),
        // A server that dies breaks its connections first, and its exit says more than they do.
        Effect.tapErrorTag("OpenCodeError", () => Effect.sleep(exitNoticeMs)),
        Effect.raceFirst(server.ended),
        Effect.timeoutOrElse({
          duration: startSeconds * 1000,
          orElse: () =>
            new OpenCodeError({ message: `The OpenCode server did not start in ${startSeconds} s.${logTail(log)}` }),
        }),
      )
      if (!loaded.model) return yield* missingModel(setup.layout)
      if (!loaded.plugin && hasTools(instance)) return yield* noPlugin(log)
      yield* instance.negotiate(
        "server",
        "server",
        loaded.plugin ? instance.plugins.inServer().at(-1)?.hello : undefined,
      )
      yield* Effect.forkScoped(Effect.catch(server.ended, (error) => Effect.sync(() => instance.fail(error))))
      yield* instance.opened?.store(instance, this.endpoint) ?? Effect.void
      this.loaded = loaded
      this.changes.notify()
    })
  }
}
