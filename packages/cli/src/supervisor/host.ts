import { realpathSync } from "node:fs"
import { join, relative } from "node:path"
import {
  type Driver,
  type DriverHandle,
  type DriverOptions,
  type Errors,
  type Exports,
  openDriver,
  primaryTui,
  standardReply,
} from "@drive/driver"
import { layoutOf, readTheme } from "@drive/opencode"
import { isInside, Signal } from "@drive/process"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Predicate from "effect/Predicate"
import type * as Scope from "effect/Scope"
import type { Closed, ControlApi, HostApi, HostStatus, StartRequest } from "../protocol.ts"
import type { ProgramRecorder } from "../record/program.ts"
import type { Service } from "../rpc.ts"
import { type Client, serveClients } from "./serve.ts"

/** One run of an instance's OpenCode, from a start or a restart to the next. */
export interface Host {
  readonly control: Service<ControlApi>
  readonly serve: (client: Client) => Service<HostApi>
  /** The checkout that OpenCode runs from, which a script may have chosen. */
  readonly checkout: string | undefined
  readonly keepArtifacts: boolean
}

/** Why a script, a server or a TUI failed. */
export interface HostFailure {
  readonly error: unknown
  readonly message: string
}

/** A script, as a host runs it. */
export interface HostedScript {
  readonly options: DriverOptions
  /** Calls `report` when `start` need wait no longer, and again if the script fails after that. */
  run(handle: DriverHandle, driver: Driver, report: (failure?: HostFailure) => void): Effect.Effect<void>
}

/** What became of some recordings, as a client is told it. */
export const closedOf = ({ recordings, errors }: Exports): Closed => ({
  recordings,
  errors: errors.map(({ message }) => message),
})

/** Whether the server, the model, the primary TUI or a relaunch has failed. */
const failureOf = ({ guard, tuis }: DriverHandle): Effect.Effect<HostFailure | undefined> =>
  Effect.match(
    guard<void, Errors.DriverError, never>(
      tuis.relaunchError ?? tuis.open.get(primaryTui)?.process.session.terminal.alive ?? Effect.void,
    ),
    {
      onSuccess: () => undefined,
      onFailure: (error) => ({ error, message: error.message }),
    },
  )

const isQuit = (error: unknown): boolean =>
  Predicate.isTagged(error, "TerminalExitedError") && (error as Errors.TerminalExitedError).status.code === 0

/** Launches OpenCode in an instance's artifacts, and starts its script if it has one. */
export const openHost = Effect.fnUntraced(function* (
  artifacts: string,
  request: StartRequest,
  { script, recorder }: { readonly script?: HostedScript; readonly recorder?: ProgramRecorder },
): Effect.fn.Return<Host, unknown, Scope.Scope> {
  const theme = request.theme === undefined ? undefined : yield* readTheme(request.theme)
  const beginRecording = recorder && (yield* recorder.prepare(request, layoutOf(artifacts).project, theme))
  const handle = yield* openDriver(script?.options, {
    artifacts,
    theme,
    program: request.program,
    plugins: request.plugins,
    session: request.session,
    fallback: script === undefined ? standardReply : undefined,
    tui: { viewport: request.viewport, recording: request.record, colors: request.colors },
  })
  const driver = yield* handle.launch
  const run = beginRecording && (yield* beginRecording(handle))

  const changes = new Signal()
  let outcome: { readonly failure?: HostFailure } | undefined = script === undefined ? {} : undefined
  const report = (failure?: HostFailure): void => {
    outcome = { failure }
    changes.notify()
  }
  const running = yield* Effect.forkScoped(script?.run(handle, driver, report) ?? Effect.void)
  const { version, command, checkout } = handle.instance.program
  const status = Effect.gen(function* (): Effect.fn.Return<HostStatus> {
    const failure = outcome?.failure ?? (yield* failureOf(handle))
    return {
      status: outcome === undefined ? "running" : failure === undefined ? "ready" : "failed",
      error: failure?.message,
      quit: isQuit(failure?.error) || undefined,
      opencode: { version, command },
    }
  })
  const { serve, restartTuis } = serveClients(handle, driver, run)
  const reloadTuis = Effect.fnUntraced(function* (paths: ReadonlyArray<string>) {
    const isTuiCode = checkout !== undefined && paths.every((path) => isInside(join(checkout, "packages/tui"), path))
    const sound = outcome?.failure === undefined && (yield* Effect.isSuccess(handle.guard(Effect.void)))
    if (!isTuiCode || !sound) return false
    const real = realpathSync(checkout)
    if (yield* handle.serverImports(paths.map((path) => join(real, relative(checkout, path))))) return false
    // A TUI that does not start shows in the status, and the server waits for the next save.
    return yield* Effect.as(Effect.ignore(restartTuis), true)
  })
  return {
    checkout,
    keepArtifacts: script?.options.keepArtifacts === true,
    serve,
    control: {
      status: () => status,
      finished: () => changes.until(() => outcome && (outcome.failure?.message ?? null)),
      reloadTuis,
      interrupt: () => Fiber.interrupt(running),
      close: ({ discard }) =>
        Effect.map(Effect.andThen(run?.end ?? Effect.void, discard ? handle.discard : handle.close), closedOf),
    },
  }
})
