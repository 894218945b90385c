import { flowScript } from "@drive/capture"
import { type DriverHandle, isScript, reportFailure, saveWantedTrace, type Script } from "@drive/driver"
import * as Cause from "effect/Cause"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Scope from "effect/Scope"
import { loadFlows } from "../catalog/scenarios.ts"
import { commandError } from "../errors.ts"
import { onEndlessWait } from "../programs/endless.ts"
import { explain } from "../programs/explain.ts"
import { loadDefault } from "../programs/load.ts"
import type { HostFailure, HostedScript } from "./host.ts"
import type { ScriptJob } from "./script-process.ts"

const importScript = (path: string): Effect.Effect<Script, unknown> =>
  Effect.flatMap(loadDefault(path), (value) => {
    if (isScript(value)) return Effect.succeed(value)
    const fix = Effect.isEffect(value)
      ? `It is an Effect, so use: opencode-drive run ${path}`
      : "Export defineScript({ run }) as its default."
    return commandError(`${path} is not a script. ${fix}`)
  })

/** Runs a script's body in a scope of its own, and plays out its responses. */
const play = Effect.fnUntraced(function* ({ drain }: DriverHandle, body: () => unknown) {
  const effect = body()
  if (!Effect.isEffect(effect))
    return yield* commandError("A script's run must return an Effect. See: opencode-drive check")
  yield* Effect.scoped(effect as Effect.Effect<unknown, unknown, Scope.Scope>)
  yield* drain
})

/** Exports the recordings so far, and prints their paths. `stop` tells again of any that fails. */
const printRecordings = Effect.fnUntraced(function* (handle: DriverHandle) {
  const { recordings, errors } = yield* handle.exportRecordings
  for (const path of recordings) yield* Console.log(path)
  for (const { message } of errors) yield* Console.error(message)
})

/** Loads an instance's script as it is now. */
export const loadScript = Effect.fnUntraced(function* (
  request: ScriptJob["request"],
): Effect.fn.Return<HostedScript, unknown> {
  const script = yield* request.flow === undefined
    ? importScript(request.script)
    : flowScript(yield* loadFlows(request.script), request.flow)
  if (script.opencode?.visible && !request.visible)
    return yield* commandError("A script cannot make itself visible. Use: opencode-drive start --visible")
  const { kind: _, run, ...options } = script
  const hosted: HostedScript["run"] = (handle, { settle: __, ...context }, report) => {
    let unattended = false
    const letGo = (where: string | undefined): void => {
      if (where !== undefined && !unattended)
        console.error(`The script has come to ${where}, and goes on in the background.`)
      unattended = true
      report()
    }
    const fail = Effect.fnUntraced(function* (cause: Cause.Cause<unknown>) {
      const failure: HostFailure = { error: Cause.squash(cause), message: explain(cause) }
      yield* reportFailure(handle.instance, handle.screens(), cause)
      if (unattended) yield* Console.error(failure.message)
      report(failure)
    })
    const played = play(handle, () => run(context as never))
    return handle.guard(onEndlessWait(played, letGo)).pipe(
      // With --record, the video goes on until the instance stops.
      Effect.onExit((exit) => (request.record || Exit.hasInterrupts(exit) ? Effect.void : printRecordings(handle))),
      Effect.matchCauseEffect({
        onSuccess: () => Effect.map(saveWantedTrace(handle.instance, options), () => report()),
        onFailure: fail,
      }),
    )
  }
  return { options, run: hosted }
})
