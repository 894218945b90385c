import type { Errors, ScriptContext, Ui } from "@drive/driver"
import { didYouMean, sentences, type UiCommand } from "@drive/opencode"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { CaptureError } from "../errors.ts"
import { type Flow, flowUntil, routeIn } from "../flow.ts"
import { byName, enterStep, type Route } from "./address.ts"
import { operate } from "./operator.ts"

/** The command with this name among those that can be run now. */
const commandNamed = (ui: Ui, name: string): Effect.Effect<UiCommand, Errors.UiError | CaptureError> =>
  Effect.flatMap(ui.commands(), (commands) => {
    const named = byName(commands)
    const found = named.get(name)
    const message = sentences(`There is no command "${name}" on that screen.`, didYouMean(name, [...named.keys()]))
    return found === undefined ? new CaptureError({ message }) : Effect.succeed(found)
  })

/** Takes a route from its start. */
const follow = Effect.fnUntraced(function* (
  context: ScriptContext,
  { command, step }: Route,
): Effect.fn.Return<void, Errors.DriverError | CaptureError, Scope.Scope> {
  const { ui } = context
  const { take } = yield* operate(context)
  yield* take(yield* commandNamed(ui, command))
  if (step !== undefined) yield* take(step === enterStep ? undefined : yield* commandNamed(ui, step))
}, Effect.scoped)

/** A flow that comes to a state. If that is one which a command draws, it turns off to it from its start. */
export function flowThrough(flow: Flow, id: string): Flow {
  const route = routeIn(flow, id)
  if (route === undefined) return flow
  return {
    ...flow,
    harmless: true,
    commands: false,
    states: { ...flowUntil(flow, route.from).states, [id]: { title: id, shows: /\S/ } },
    run: (context) => {
      const onward = Effect.andThen(follow(context, route), context.checkpoint(id))
      return flow.run({
        ...context,
        checkpoint: (state) => Effect.andThen(context.checkpoint(state), state === route.from ? onward : Effect.void),
      })
    },
  }
}

/** The same, cut short so that it ends there. */
export const flowTo = (flow: Flow, id: string): Flow => flowUntil(flowThrough(flow, id), id)
