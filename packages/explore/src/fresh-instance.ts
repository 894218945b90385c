import { cpSync, existsSync, lstatSync, readdirSync } from "node:fs"
import { basename, join } from "node:path"
import { type Driver, type DriverHandle, openDriver, primaryTui, type TuiSession } from "@drive/driver"
import type { Layout, Program } from "@drive/opencode"
import { removeInside, tryFile } from "@drive/process"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { driverOptions, type ExploreSettings } from "./settings.ts"

/** A harmless instance on which no step has been taken. */
export interface FreshInstance {
  readonly handle: DriverHandle
  readonly driver: Driver
  readonly session: TuiSession
  /** How long it took to start. */
  readonly bootMs: number
}

const sessionOf = ({ tuis }: DriverHandle): TuiSession => tuis.sessions.get(primaryTui) as TuiSession

/** Starts OpenCode for as long as the scope lasts. */
export const startInstance = Effect.fnUntraced(function* (
  settings: ExploreSettings,
  program: Program,
): Effect.fn.Return<FreshInstance, unknown, Scope.Scope> {
  // A driver that is closed by a failure keeps evidence of its own, and here a walk's owner decides on that.
  const scope = yield* Effect.acquireRelease(Scope.make(), (own) => Scope.close(own, Exit.void))
  const startedAt = performance.now()
  const handle = yield* Scope.provide(openDriver(driverOptions(settings), { program }), scope)
  const driver = yield* handle.launch
  yield* Effect.addFinalizer(() => sessionOf(handle).terminal.kill)
  return { handle, driver, session: sessionOf(handle), bootMs: performance.now() - startedAt }
})

/** Changes when a step has written to the project or to the settings. */
const stampOf = ({ project, config }: Layout): string =>
  [project, config]
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile() && !/\/\.git(\/|$)/.test(entry.parentPath.slice(project.length)))
    .map(({ parentPath, name }) => `${name} ${lstatSync(join(parentPath, name)).mtimeMs}`)
    .join()

/** A lock that a killed TUI has left would hold up the next for a minute. */
const isNoLock = (path: string): boolean => basename(path) !== "locks"

/** Ending the sessions takes a moment. If it takes longer, a new server is the quicker way. */
const clearingMs = 5000

/** Notes how an instance is now. Gives the Effect that brings it back to that with a new TUI, or else fails. */
const checkpoint = Effect.fnUntraced(function* (fresh: FreshInstance) {
  const { handle, driver } = fresh
  const { layout, generation, workChanges, activity, model } = handle.instance
  const [state, saved] = [join(layout.home, ".local", "state"), join(layout.drive, "state")]
  const copy = (from: string, to: string) =>
    tryFile("copy", from, () => existsSync(from) && cpSync(from, to, { recursive: true, filter: isNoLock }))
  const stamp = tryFile("read", layout.home, () => stampOf(layout))
  const before = yield* Effect.andThen(copy(state, saved), stamp)
  const clear = Effect.all([
    generation.sessions.clear(driver.server),
    workChanges.until(() => (activity.idle && model.status().held === 0) || undefined),
  ])
  return Effect.gen(function* () {
    yield* sessionOf(handle).terminal.kill
    yield* Effect.forEach([...handle.tuis.open.values()], ({ process }) => process.close)
    if ((yield* stamp) !== before) return yield* Effect.fail("changed")
    yield* Effect.all([
      driver.network.clear(),
      Effect.timeout(clear, clearingMs),
      removeInside(layout.home, state),
      copy(saved, state),
    ])
    const tui = yield* handle.tuis.launch(primaryTui)
    return { ...fresh, session: sessionOf(handle), driver: { ...driver, tui, ui: tui.ui } }
  }).pipe(handle.guard)
})

/**
 * Gives an Effect that gives a fresh instance each time, and ends the last. Most of a start is the server's, so where
 * no code of the user's runs in it, it is emptied and used again. What it then shows must be confirmed on a new one.
 */
export const reusableInstance = Effect.fnUntraced(function* (settings: ExploreSettings, program: Program) {
  const owner = yield* Effect.scope
  let last: { readonly scope: Scope.Closeable; readonly reset: Effect.Effect<FreshInstance, unknown> } | undefined
  const anew = Effect.gen(function* () {
    if (last !== undefined) yield* Scope.close(last.scope, Exit.void)
    const scope = Scope.forkUnsafe(owner)
    last = { scope, reset: Effect.fail("not reusable") }
    const fresh = yield* Scope.provide(startInstance(settings, program), scope)
    const isPlain =
      settings.module === undefined && fresh.handle.instance.setup.plugins.every(({ server }) => server === undefined)
    if (isPlain) last = { scope, reset: yield* checkpoint(fresh) }
    return fresh
  })
  return Effect.suspend(() => (last === undefined ? anew : Effect.catch(last.reset, () => anew)))
})
