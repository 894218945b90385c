import type { Errors, OpenCodeDriver, ScriptContext } from "@drive/driver"
import { type GenerationNumber, mergeJson, pluginEnv, themeFiles } from "@drive/opencode"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Runnable } from "./build.ts"
import { CaptureError } from "./errors.ts"
import { Expectations } from "./expectations.ts"
import { type Flow, flowViewport, statesOf } from "./flow.ts"
import type { Theme } from "./theme.ts"

/** How long a flow waits for any one thing, unless told otherwise. It runs beside others, on a machine that may be busy. */
export const defaultTimeoutMs = 30_000

/**
 * A flow is over in seconds, and other flows want the other cores. So Bun's optimising compilers, its helper threads
 * and handing memory back early all cost more than they give.
 */
export const shortLived = {
  BUN_JSC_useDFGJIT: "0",
  BUN_JSC_useOMGJIT: "0",
  BUN_JSC_useConcurrentJIT: "0",
  BUN_JSC_useConcurrentGC: "0",
  BUN_JSC_numberOfGCMarkers: "1",
  BUN_GC_TIMER_DISABLE: "1",
  MIMALLOC_PURGE_DELAY: "-1",
}

/** The options of the instance that a flow runs in. */
export function flowOptions(
  flow: Flow,
  {
    theme,
    plugins,
    timeout = defaultTimeoutMs,
  }: Pick<Runnable, "plugins"> & { readonly theme: Theme; readonly timeout?: number | undefined },
): OpenCodeDriver.Options {
  const { project, config, tuiConfig, setup, tools, network, llm, session } = flow
  return {
    config,
    llm,
    session,
    plugins: plugins ?? flow.plugins,
    timeout,
    setup,
    tools,
    network,
    harmless: flow.harmless,
    project: { ...project, files: { ...project?.files, ...themeFiles(theme) } },
    tuiConfig: mergeJson(tuiConfig ?? {}, { theme: { name: theme.name } }),
    tui: { viewport: flow.viewport ?? flowViewport, colors: theme.terminal },
    opencode: {
      env: { ...shortLived, ...flow.env, ...(flow.holdTimers !== false && { [pluginEnv.holdTimers]: "1" }) },
    },
  }
}

/** How to run a flow on an instance that is ready. */
export interface Staging {
  readonly generation: GenerationNumber
  /** How long the instance took to start. */
  readonly bootMs: number
  /** Runs at each checkpoint, once the screen is still. `unexpected` is what the flow waited for in vain on its way. */
  readonly atState: (
    id: string,
    unexpected: string | undefined,
  ) => Effect.Effect<void, Errors.DriverError | CaptureError>
}

/** Runs a flow, and holds it to its list of states. */
export const stageFlow = Effect.fnUntraced(function* (
  flow: Flow,
  context: ScriptContext,
  { generation, bootMs, atState }: Staging,
): Effect.fn.Return<void, unknown, Scope.Scope> {
  // Where timers run, a screen that is still now may change at any time.
  const expectations = new Expectations(context.ui, flow.holdTimers === false ? Infinity : bootMs)
  const ahead = [...statesOf(flow, generation)]
  const checkpoint = Effect.fnUntraced(function* (id: string) {
    if (flow.states[id]?.generations?.includes(generation) === false) return
    const state = ahead.shift()
    if (state?.id !== id) {
      const due = state === undefined ? "it has no states left" : `"${state.id}" is next in its states`
      return yield* new CaptureError({ message: `The flow came to the checkpoint "${id}", but ${due}.` })
    }
    yield* expectations.arrive(state)
    yield* atState(id, expectations.takeMissed())
  })
  yield* flow.run({ ...context, ui: expectations.forgiving(), generation, checkpoint })
  if (ahead[0] !== undefined)
    yield* new CaptureError({ message: `The flow ended before its checkpoint "${ahead[0].id}".` })
  const missed = expectations.takeMissed()
  if (missed !== undefined) yield* new CaptureError({ message: `The flow waited in vain for ${missed}.` })
})
