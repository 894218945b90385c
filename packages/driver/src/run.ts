import { messageOf } from "@drive/process"
import { warmUp } from "@drive/render"
import * as Cause from "effect/Cause"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import type * as Scope from "effect/Scope"
import type { LiveOptions } from "./backend.ts"
import { type DriverError, LifecycleError } from "./errors.ts"
import { reportFailure } from "./evidence.ts"
import { type Instance, openInstance, primaryTui } from "./instance.ts"
import type { InstanceOptions, TuiOptions } from "./options.ts"
import { applyProject } from "./project.ts"
import type { AbsolutePath, RunReport } from "./report.ts"
import type { Tui } from "./tuis.ts"
import { showHere } from "./visible.ts"
import { holdWorkspace, newArtifacts, removeArtifacts } from "./workspace.ts"

/** An instance in artifacts of its own, from its launch to its report. */
export interface Run {
  readonly instance: Instance
  /** Launches the server and the primary TUI. */
  launch(options?: TuiOptions): Effect.Effect<Tui, DriverError>
  /** Plays out the model, ends OpenCode and exports the recordings. It does so once, however often it is run. */
  readonly settle: Effect.Effect<RunReport, DriverError>
  /** Ends a run that was not settled, exporting its recordings and, if it failed, keeping the evidence. */
  abandon(exit: Exit.Exit<unknown, unknown>): Effect.Effect<void>
}

function makeRun(instance: Instance, options: InstanceOptions<unknown, unknown>, settleOnce: Run["settle"]): Run {
  const { workspace } = instance.backend
  let viewer: Fiber.Fiber<void> | undefined
  return {
    instance,
    settle: settleOnce,
    launch: Effect.fnUntraced(function* (tui) {
      const primary = yield* instance.launch(tui)
      // While the program waits for OpenCode to take its first input.
      yield* Effect.forkDetach(Effect.delay(warmUp, 1))
      const terminal = instance.tuis.open.get(primaryTui)?.channel.terminal
      if (options.opencode?.visible && terminal)
        viewer = yield* Effect.forkDetach(showHere(terminal, tui?.viewport === undefined))
      return primary
    }),
    abandon: Effect.fnUntraced(function* (exit) {
      const screens = instance.screens()
      const { recordings, errors } = yield* instance.close
      if (viewer !== undefined) yield* Fiber.interrupt(viewer)
      const told = Exit.isSuccess(exit) ? undefined : messageOf(Cause.squash(exit.cause))
      for (const { message } of errors) if (message !== told) yield* Console.error(message)
      if (Exit.isSuccess(exit)) return
      for (const path of recordings) yield* Console.error(`Recording: ${path}`)
      if (!Cause.hasInterruptsOnly(exit.cause)) yield* reportFailure(workspace, screens, exit.cause)
    }),
  }
}

/** Creates artifacts, writes the project into them and opens an instance there. Nothing is launched yet. */
export const openRun = Effect.fnUntraced(function* <E, R>(
  options: InstanceOptions<E, R>,
  live?: LiveOptions,
): Effect.fn.Return<Run, E | DriverError, R | Scope.Scope> {
  const artifacts = yield* newArtifacts
  const retained = options.keepArtifacts === true
  const workspace = yield* holdWorkspace(artifacts)
  if (!retained)
    yield* Effect.addFinalizer(() => Effect.catch(removeArtifacts(artifacts), ({ message }) => Console.error(message)))
  yield* applyProject(workspace.layout, options)
  const instance = yield* openInstance(workspace, options, live)
  const { backend } = instance
  yield* Effect.forkScoped(
    Effect.map(workspace.stopped, () =>
      backend.fail(new LifecycleError({ message: "The run was stopped by prune --force." })),
    ),
  )
  // A TUI takes a while to put its terminal back and flush its log, which nobody will read after a run that passed.
  const killTuis = Effect.suspend(() =>
    Effect.forEach(retained ? [] : [...instance.tuis.open.values()], ({ channel }) => channel.terminal.kill),
  )
  const closeQuickly = Effect.zipWith(killTuis, instance.close, (_, exports) => exports, { concurrent: true })
  const report = (recordings: ReadonlyArray<string>): RunReport => ({
    artifacts: artifacts as AbsolutePath,
    retained,
    recordings: recordings as ReadonlyArray<AbsolutePath>,
    compatibility: backend.compatibility,
  })
  const run = makeRun(
    instance,
    options,
    yield* Effect.cached(
      Effect.flatMap(Effect.andThen(instance.drain, closeQuickly), ({ recordings, errors: [error] }) =>
        error === undefined ? Effect.succeed(report(recordings)) : Effect.fail(error),
      ),
    ),
  )
  yield* Effect.addFinalizer((exit) => run.abandon(exit))
  return run
})
