import type { Errors, InstanceOptions, ScriptContext, Viewport } from "@drive/driver"
import type { Mask } from "@drive/frame"
import { type GenerationNumber, didYouMean } from "@drive/opencode"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { type Route, routeOf } from "./commands/address.ts"
import { CaptureError } from "./errors.ts"

/** Text or a pattern on the screen, or several. */
export type ScreenText = string | RegExp | ReadonlyArray<string | RegExp>

/** A screen that a flow comes to. */
export interface State {
  readonly title: string
  /** Beside those of the flow. */
  readonly tags?: ReadonlyArray<string>
  /** What proves that the screen is in this state. Its checkpoint waits for all of it. */
  readonly shows: ScreenText
  /** What must be gone by then. */
  readonly hides?: ScreenText
  /** The generations of OpenCode that have this state, if not all of the flow's do. */
  readonly generations?: ReadonlyArray<GenerationNumber>
}

/** What a flow is given: all that a script is, and its checkpoints. */
export interface FlowContext<Id extends string = string> extends ScriptContext {
  readonly generation: GenerationNumber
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
  readonly generations?: ReadonlyArray<GenerationNumber>
  /** 118x34 by default. */
  readonly viewport?: Viewport
  /** Variables to add to OpenCode's environment. */
  readonly env?: Readonly<Record<string, string>>
  /** Text that varies between runs, beside OpenCode's own durations and version. */
  readonly masks?: ReadonlyArray<Mask>
  /** Has no effect: every flow starts anew in each theme. */
  readonly liveThemes?: boolean
  /** False lets the TUI's timers of 2 s and more fire. By default they never do, so a toast stays until dismissed. */
  readonly holdTimers?: boolean
  /**
   * From each of `states`, also runs every command, and goes one step into what it opens. Each new screen is a state.
   * That is done in a harmless instance. `skip` has, under a reason, a pattern for the ids of states not to try for.
   */
  readonly commands?: boolean | { readonly skip?: Readonly<Record<string, RegExp>> }
  readonly states: Readonly<Record<Id, State>>
  readonly run: (context: FlowContext<NoInfer<Id>>) => Effect.Effect<unknown, unknown, Scope.Scope>
}

/** What `defineFlow` gives. */
export interface Flow extends FlowDefinition {
  readonly kind: "opencode-drive/flow"
  /** Set by the commands, which load it from a file. */
  readonly origin?: FlowOrigin
  /** Set where this is not the flow itself, but some of the commands that it tries. */
  readonly part?: FlowPart
}

/** Some of the commands that a flow tries from one of its states: a share of them, or the one with this name. */
export type FlowPart = { readonly from: string } & ({ readonly share: number } | { readonly command: string })

/** The scenarios file that a flow came from. */
export interface FlowOrigin {
  /** Its absolute path, or `opencode-drive/flows`. */
  readonly file: string
  /** Of all the code that the flow can run, Drive's too. Absent if that code reads files or the network. */
  readonly digest?: string | undefined
}

/** The size of a flow's terminal when it names none. */
export const flowViewport: Viewport = { cols: 118, rows: 34 }

/** Declares a flow. The default export of a scenarios file is a list of these. */
export const defineFlow = <Id extends string>(flow: FlowDefinition<Id>): Flow => ({
  ...(flow as FlowDefinition),
  kind: "opencode-drive/flow",
})

/** The states of a flow in order: all of them, or those that one generation has. */
export const statesOf = (flow: Flow, generation?: GenerationNumber): ReadonlyArray<State & { readonly id: string }> =>
  Object.entries(flow.states)
    .map(([id, state]) => ({ ...state, id }))
    .filter(
      (state) =>
        !generation ||
        [flow.generations ?? [2], state.generations ?? [1, 2]].every((list) => list.includes(generation)),
    )

/** Whether a flow has any state on a generation. */
export const fits = (flow: Flow, generation: GenerationNumber): boolean => statesOf(flow, generation).length > 0

/** Each `flow/state`, in order. */
export const addressesOf = (flows: ReadonlyArray<Flow>): ReadonlyArray<string> =>
  flows.flatMap((flow) => statesOf(flow).map(({ id }) => `${flow.id}/${id}`))

/** The way to a state, if it is one that a command of the flow's would draw. */
export const routeIn = (flow: Flow, id: string): Route | undefined =>
  flow.commands && !Object.hasOwn(flow.states, id) ? routeOf(id, Object.keys(flow.states)) : undefined

/** Whether a flow has a state on a generation or, for one that a command draws, the state that it starts from. */
export const hasState = (flow: Flow, state: string, generation: GenerationNumber): boolean =>
  statesOf(flow, generation).some(({ id }) => id === (routeIn(flow, state)?.from ?? state))

/** The flow that has an address, and the state's id. Only OpenCode can say whether it has a command. */
export function findAddress(
  flows: ReadonlyArray<Flow>,
  address: string,
): Effect.Effect<{ readonly flow: Flow; readonly state: string }, CaptureError> {
  const addresses = addressesOf(flows)
  const [id, state = ""] = address.split("/")
  const flow = flows.find((each) => each.id === id)
  if (flow !== undefined && (addresses.includes(address) || (routeIn(flow, state) && address === `${id}/${state}`)))
    return Effect.succeed({ flow, state })
  const sameState = addresses.filter((each) => each.endsWith(`/${address.split("/").at(-1)}`))
  const hint = didYouMean(address, addresses) || didYouMean(address.split("/").at(-1) ?? "", sameState)
  return Effect.fail(new CaptureError({ message: `There is no state "${address}". ${hint}` }))
}

/** A flow cut short, so that it ends as soon as it has captured one of its states. */
export function flowUntil(flow: Flow, last: string): Flow {
  const states = Object.entries(flow.states)
  return {
    ...flow,
    states: Object.fromEntries(states.slice(0, states.findIndex(([id]) => id === last) + 1)),
    run: (context) => {
      const reached = Deferred.makeUnsafe<void>()
      const stop = Effect.andThen(Deferred.succeed(reached, undefined), Effect.never)
      const checkpoint: FlowContext["checkpoint"] = (id) =>
        Effect.andThen(context.checkpoint(id), id === last ? stop : Effect.void)
      return Effect.raceFirst(Deferred.await(reached), flow.run({ ...context, checkpoint }))
    },
  }
}

/** Whether a flow names files, which may change while it does not. */
export const bringsFilesIn = ({ plugins, session, project }: Flow): boolean =>
  (plugins ?? session ?? project?.from) !== undefined
