import type { Errors, OpenCodeDriver, ScriptContext, Ui } from "@drive/driver"
import { mergeJson, pluginEnv } from "@drive/opencode"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { CaptureError } from "./errors.ts"
import { type Flow, flowViewport, type Sight, type State, statesOf } from "./flow.ts"
import { type Theme, themeFiles } from "./theme.ts"

/** How long a flow waits for any one thing, unless told otherwise. Only a flow that is stuck comes near it. */
export const defaultTimeoutMs = 30_000

/** The options of the instance that a flow runs in. It starts in the first of `themes`. */
export function flowOptions(flow: Flow, themes: ReadonlyArray<Theme>): OpenCodeDriver.Options {
  const { project, config, tuiConfig = {}, setup, tools, network } = flow
  return {
    config,
    setup,
    tools,
    network,
    project: { ...project, files: { ...project?.files, ...themeFiles(themes) } },
    tuiConfig: mergeJson(tuiConfig, { theme: themes[0]?.name }),
    tui: { viewport: flow.viewport ?? flowViewport },
    opencode: {
      env: {
        ...flow.env,
        ...(flow.holdTimers !== false && { [pluginEnv.holdTimers]: "1" }),
      },
    },
  }
}

/** A flow runs beside others, on a machine that may be busy, so its waits get longer than the usual five seconds. */
const patient = (ui: Ui, timeout: number): Ui => ({
  ...ui,
  waitFor: (what, options) => ui.waitFor(what, { timeout, ...options }),
  click: (target, options) => ui.click(target, { timeout, ...options }),
  getElement: (query, options) => ui.getElement(query, { timeout, ...options }),
  getNode: (query, options) => ui.getNode(query, { timeout, ...options }),
  settle: (options) => ui.settle({ timeout, ...options }),
})

const listOf = (sight: Sight = []): ReadonlyArray<string | RegExp> => [sight].flat()

/** Waits until the screen shows a state and is still. */
function arrive(ui: Ui, { shows, hides }: State): Effect.Effect<void, Errors.UiError> {
  const sights = [
    ...listOf(shows).map((what) => ({ what, absent: false })),
    ...listOf(hides).map((what) => ({ what, absent: true })),
  ]
  const waits = Effect.forEach(sights, ({ what, absent }) => ui.waitFor(what, { absent }))
  const holds = Effect.forEach(sights, ({ what, absent }) => Effect.map(ui.matches(what), (shown) => shown !== absent))
  const attempt = waits.pipe(Effect.andThen(ui.settle()), Effect.andThen(holds))
  return Effect.asVoid(Effect.repeat(attempt, { until: (all) => all.every(Boolean) }))
}

/** How to run a flow on an instance that is ready. */
export interface Staging {
  readonly generation: 1 | 2
  readonly timeout: number
  /** Runs at each checkpoint, once the screen shows its state and is still. */
  readonly atState: (id: string) => Effect.Effect<void, Errors.DriverError>
}

/** Runs a flow, and holds it to its list of states. */
export const stageFlow = Effect.fnUntraced(function* (
  flow: Flow,
  context: ScriptContext,
  { generation, timeout, atState }: Staging,
): Effect.fn.Return<void, unknown, Scope.Scope> {
  const ui = patient(context.ui, timeout)
  const ahead = [...statesOf(flow, generation)]
  const checkpoint = Effect.fnUntraced(function* (id: string) {
    if (flow.states[id]?.generations?.includes(generation) === false) return
    const state = ahead.shift()
    if (state?.id !== id) {
      const due = state === undefined ? "it has no states left" : `"${state.id}" is next in its states`
      return yield* new CaptureError({ message: `The flow came to the checkpoint "${id}", but ${due}.` })
    }
    yield* arrive(ui, state)
    yield* atState(id)
  })
  yield* flow.run({ ...context, ui, generation, checkpoint })
  if (ahead[0] !== undefined)
    yield* new CaptureError({ message: `The flow ended before its checkpoint "${ahead[0].id}".` })
})
