import type { Errors, InstanceOptions, ScriptContext, Viewport } from "@drive/driver"
import type { Mask } from "@drive/frame"
import { didYouMean } from "@drive/opencode"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { CaptureError } from "./errors.ts"

/** Text or a pattern on the screen, or several. */
export type Sight = string | RegExp | ReadonlyArray<string | RegExp>

/** A screen that a flow comes to. */
export interface State {
  readonly title: string
  /** Beside those of the flow. */
  readonly tags?: ReadonlyArray<string>
  /** What proves that the screen is in this state. Its checkpoint waits for all of it. */
  readonly shows: Sight
  /** What must be gone by then. */
  readonly hides?: Sight
  /** The generations of OpenCode that have this state, if not all of the flow's do. */
  readonly generations?: ReadonlyArray<1 | 2>
}

/** What a flow is given: all that a script is, and its checkpoints. */
export interface FlowContext<Id extends string = string> extends ScriptContext {
  readonly generation: 1 | 2
  /** Waits until the screen shows a state and is still, and captures it. States come in the order of `states`. */
  readonly checkpoint: (state: Id) => Effect.Effect<void, Errors.DriverError | CaptureError>
}

/** A recipe that takes a fresh OpenCode through some states. */
export interface FlowDefinition<Id extends string = string> extends Omit<
  InstanceOptions,
  "opencode" | "keepArtifacts"
> {
  readonly id: string
  readonly title: string
  readonly tags?: ReadonlyArray<string>
  /** The generations of OpenCode that it fits; `[2]` by default. */
  readonly generations?: ReadonlyArray<1 | 2>
  /** 118x34 by default. */
  readonly viewport?: Viewport
  /** Variables to add to OpenCode's environment. */
  readonly env?: Readonly<Record<string, string>>
  /** Text that varies between runs, beside OpenCode's own durations and version. */
  readonly masks?: ReadonlyArray<Mask>
  /** False runs it once for each theme, as a flow needs whose screens depend on the theme it started in. */
  readonly liveThemes?: boolean
  /** False lets the TUI's timers of 2 s and more fire. By default they never do, so a toast stays until dismissed. */
  readonly holdTimers?: boolean
  readonly states: Readonly<Record<Id, State>>
  readonly run: (context: FlowContext<NoInfer<Id>>) => Effect.Effect<unknown, unknown, Scope.Scope>
}

/** What `defineFlow` gives. */
export interface Flow extends FlowDefinition {
  readonly kind: "opencode-drive/flow"
}

/** The size of a flow's terminal when it names none. */
export const flowViewport: Viewport = { cols: 118, rows: 34 }

/** Declares a flow. The default export of a scenarios file is a list of these. */
export const defineFlow = <Id extends string>(flow: FlowDefinition<Id>): Flow => ({
  ...(flow as FlowDefinition),
  kind: "opencode-drive/flow",
})

/** The states of a flow in order: all of them, or those that one generation has. */
export const statesOf = (flow: Flow, generation?: 1 | 2): ReadonlyArray<State & { readonly id: string }> =>
  Object.entries(flow.states)
    .map(([id, state]) => ({ ...state, id }))
    .filter(
      (state) =>
        !generation ||
        [flow.generations ?? [2], state.generations ?? [1, 2]].every((list) => list.includes(generation)),
    )

/** Each `flow/state`, in order. */
export const addressesOf = (flows: ReadonlyArray<Flow>): ReadonlyArray<string> =>
  flows.flatMap((flow) => statesOf(flow).map(({ id }) => `${flow.id}/${id}`))

/** Ids become file names and parts of URLs. */
export const idPattern = /^[a-z][a-z0-9-]{0,63}$/

function problemWith(flow: Flow, index: number, all: ReadonlyArray<Flow>): string | undefined {
  if ((flow as Partial<Flow> | undefined)?.kind !== "opencode-drive/flow")
    return `Item ${index + 1} is not from defineFlow.`
  const states = Object.entries(flow.states ?? {})
  const badId = [flow.id, ...states.map(([id]) => id)].findIndex((id) => typeof id !== "string" || !idPattern.test(id))
  if (badId >= 0) {
    const id = JSON.stringify(badId === 0 ? flow.id : states[badId - 1]?.[0])
    return `${id} cannot be an id. Use up to 64 lower-case letters, digits and "-", starting with a letter.`
  }
  if (all.findIndex(({ id }) => id === flow.id) < index) return `Two flows are called "${flow.id}".`
  if (!flow.title || states.length === 0 || typeof flow.run !== "function")
    return `The flow "${flow.id}" needs a title, at least one state, and run.`
  const vague = states.find(([, { title, shows }]) => !title || ![shows].flat().some(Boolean))
  return (
    vague && `${flow.id}/${vague[0]} needs a title, and in "shows" some text that proves the screen is in that state.`
  )
}

/** The flows that a scenarios file exports, one or a list, once they are known to be sound. */
export function checkFlows(exported: unknown): Effect.Effect<ReadonlyArray<Flow>, CaptureError> {
  const flows = [exported ?? []].flat() as ReadonlyArray<unknown> as ReadonlyArray<Flow>
  const message =
    flows.length === 0 ? "There are no flows. Export a list of them by default." : flows.map(problemWith).find(Boolean)
  return message === undefined ? Effect.succeed(flows) : Effect.fail(new CaptureError({ message }))
}

/** The flow that has an address, and the state's id. */
export function findAddress(
  flows: ReadonlyArray<Flow>,
  address: string,
): Effect.Effect<{ readonly flow: Flow; readonly state: string }, CaptureError> {
  const addresses = addressesOf(flows)
  const [id, state = ""] = address.split("/")
  const flow = flows.find((each) => each.id === id)
  if (flow !== undefined && addresses.includes(address)) return Effect.succeed({ flow, state })
  const sameState = addresses.filter((each) => each.endsWith(`/${address.split("/").at(-1)}`))
  const hint = didYouMean(address, sameState.length > 0 ? sameState : addresses)
  return Effect.fail(new CaptureError({ message: `There is no state "${address}". ${hint}` }))
}
