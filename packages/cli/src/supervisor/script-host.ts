import { flowScript } from "@drive/capture/reproduce"
import type { ManualScriptContext, Script, ScriptContext, TuiOptions, Tuis } from "@drive/driver"
import { reportFailure } from "@drive/driver/evidence"
import { type Instance, openInstance } from "@drive/driver/instance"
import { located } from "@drive/driver/located"
import { applyProject } from "@drive/driver/project"
import { isScript } from "@drive/driver/script"
import type { Workspace } from "@drive/driver/workspace"
import { type Handlers, Signal } from "@drive/process"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import type * as Scope from "effect/Scope"
import { loadFlows } from "../catalog/scenarios.ts"
import { commandError } from "../errors.ts"
import { explain } from "../programs/explain.ts"
import { loadDefault } from "../programs/load.ts"
import { onWaitingForEver } from "../programs/never.ts"
import type { StartRequest } from "../protocol.ts"
import { closeInstance, type Host, statusOf, tuiConfigOf } from "./host.ts"
import { Relauncher } from "./relaunch.ts"
import type { ScriptControlApi } from "./remote-host.ts"
import { serveInstance } from "./serve.ts"

const loadScript = (path: string): Effect.Effect<Script, unknown> =>
  Effect.flatMap(loadDefault(path), (value) => {
    if (isScript(value)) return Effect.succeed(value)
    const fix = Effect.isEffect(value)
      ? `It is an Effect, so use: opencode-drive run ${path}`
      : "Export defineScript({ run }) as its default."
    return commandError(`${path} is not a script. ${fix}`)
  })

const launch = Effect.fnUntraced(function* (
  instance: Instance,
  relauncher: Relauncher,
  script: Script,
  { viewport, record }: StartRequest,
) {
  const { capabilities } = instance
  const withFlags = (own: TuiOptions = {}): TuiOptions => ({
    viewport: viewport ?? own.viewport,
    recording: record || own.recording,
  })
  // With no primary TUI, the flags are for each one that the script launches.
  const optionsOf = (own?: TuiOptions): TuiOptions | undefined => (script.launch === "manual" ? withFlags(own) : own)
  const tuis = located<Tuis>({
    launch: (first?: string | TuiOptions, second?: TuiOptions) =>
      Effect.map(
        typeof first === "string"
          ? capabilities.tuis.launch(first, optionsOf(second))
          : capabilities.tuis.launch(optionsOf(first)),
        (tui) => relauncher.follow(tui),
      ),
  })
  if (script.launch === "manual") return { ...capabilities, tuis, tui: null, ui: null } satisfies ManualScriptContext
  const tui = relauncher.follow(yield* instance.launch(withFlags(script.tui)))
  return { ...capabilities, tuis, tui, ui: tui.ui } satisfies ScriptContext
})

/** Runs a script's body in a scope of its own, and plays out its responses. */
const play = Effect.fnUntraced(function* (instance: Instance, body: () => unknown) {
  const effect = body()
  if (!Effect.isEffect(effect))
    return yield* commandError("A script's run must return an Effect. See: opencode-drive check")
  yield* Effect.scoped(effect as Effect.Effect<unknown, unknown, Scope.Scope>)
  yield* instance.drain
})

/** Exports the recordings so far, and prints their paths. `stop` tells again of any that fails. */
const exportRecordings = ({ tuis }: Instance): Effect.Effect<void> =>
  Effect.forEach(
    tuis.recorders,
    ({ recording }) =>
      Effect.matchEffect(recording.finish(), {
        onSuccess: (path) => Console.log(path),
        onFailure: ({ message }) => Console.error(message),
      }),
    { discard: true },
  )

/** A script's host, as the process that runs it sees it. */
export interface ScriptHost extends Host {
  readonly control: Handlers<ScriptControlApi>
  readonly keepArtifacts: boolean
}

/** Loads a script as it is now, writes its project, launches OpenCode and starts the script. */
export const openScriptHost = Effect.fnUntraced(function* (
  workspace: Workspace,
  request: StartRequest & { readonly script: string },
): Effect.fn.Return<ScriptHost, unknown, Scope.Scope> {
  const script = yield* request.flow === undefined
    ? loadScript(request.script)
    : flowScript(yield* loadFlows(request.script), request.flow)
  if (script.opencode?.visible && !request.visible)
    return yield* commandError("A script cannot make itself visible. Use: opencode-drive start --visible")
  yield* applyProject(workspace.layout, script)
  const instance = yield* openInstance(workspace, script, { program: request.program, tuiConfig: tuiConfigOf(request) })
  const relauncher = new Relauncher(instance)
  const context = yield* launch(instance, relauncher, script, request)

  const changes = new Signal()
  let outcome: { readonly error: string | null } | undefined
  const end = (error: string | null): void => {
    outcome = { error }
    changes.notify()
  }
  const running = yield* play(instance, () => script.run(context as never)).pipe(
    (played) => instance.backend.guard(onWaitingForEver(played, () => end(null))),
    // With --record, the video goes on until the instance stops.
    Effect.onExit((exit) => (request.record || Exit.hasInterrupts(exit) ? Effect.void : exportRecordings(instance))),
    Effect.matchCauseEffect({
      onSuccess: () => Effect.sync(() => end(null)),
      onFailure: (cause) => Effect.map(reportFailure(workspace, instance.screens(), cause), () => end(explain(cause))),
    }),
    Effect.forkScoped,
  )
  return {
    keepArtifacts: script.keepArtifacts === true,
    checkout: instance.backend.program.checkout,
    serve: serveInstance(instance, relauncher),
    control: {
      status: () => {
        const status = statusOf(instance)
        if (outcome === undefined) return { ...status, status: "running" }
        return outcome.error === null ? status : { ...status, status: "failed", error: outcome.error }
      },
      finished: () => Effect.runPromise(changes.until(() => outcome)).then(({ error }) => error),
      interrupt: () => Effect.runPromise(Effect.as(Fiber.interrupt(running), true as const)),
      close: () => Effect.runPromise(closeInstance(instance)),
    },
  }
})
