import { messageOf, summaryOf } from "@drive/process"
import * as Effect from "effect/Effect"
import type { Prompts } from "./checks/prompts.ts"
import { goBack } from "./checks/way-back.ts"
import type { ExploreSettings } from "./settings.ts"
import { WalkEnded, named } from "./failed-check.ts"
import { parseKey } from "./keys.ts"
import { SeededRandom } from "./random.ts"
import { isAtPrompt, isConnected, type Observation, viewOf } from "./observation.ts"
import type { Watcher, StepError } from "./watcher.ts"
import { stall, type WalkStep, type StepOf } from "./step.ts"

/** What a step is taken on. */
export interface StepContext {
  readonly settings: ExploreSettings
  readonly watcher: Watcher
  readonly seen: Observation
  readonly prompts: Prompts
}

type Work = Effect.Effect<unknown, StepError>

const conditions = {
  up: {},
  slow: { latencyMs: 20, jitterMs: 30 },
  stalled: { blackhole: true },
  down: { refuseNew: true },
}

/** A TUI waits longer before each try to connect, by timers that are held. */
const reconnected = Effect.fnUntraced(function* (watcher: Watcher): Effect.fn.Return<void, StepError> {
  const { tuis: relay } = watcher.handle.instance.relays
  const deadline = performance.now() + watcher.deadlines.answerMs
  do yield* Effect.andThen(Effect.sleep(100), watcher.fireTimers)
  while (relay.connections === 0 && performance.now() < deadline)
  yield* watcher.rest(200)
})

const setNetwork = Effect.fnUntraced(function* (watcher: Watcher, state: StepOf<"network">["state"]) {
  const { network } = watcher.driver
  const wasDown = watcher.network === "down"
  if (state !== "cut") yield* network.set(conditions[(watcher.network = state)])
  if (state === "cut" || state === "down") yield* network.killConnections()
  if (isConnected(watcher) && (wasDown || state === "cut")) yield* reconnected(watcher)
  else yield* watcher.rest(100)
})

const sendPrompt = Effect.fnUntraced(function* ({ text, reply }: StepOf<"prompt">, { watcher, prompts }: StepContext) {
  const { ui } = watcher.driver
  if (reply !== undefined) watcher.model.prepare(text, reply)
  // Each key costs OpenCode as much as a whole text does, and other steps type.
  yield* watcher.answered(Effect.andThen(watcher.session.call("insert", text), watcher.session.drawn))
  const typed = yield* watcher.look
  const draft = typed.editor?.text ?? ""
  // What was in the editor before may have made a command of it.
  if (isAtPrompt(typed) && draft.includes(text) && !draft.startsWith("/")) prompts.sending(text, typed)
  const { work } = watcher
  yield* watcher.answered(ui.enter())
  const { workChanges } = watcher.handle.instance
  if (isConnected(typed))
    yield* Effect.timeoutOption(
      workChanges.until(() => watcher.work !== work || undefined),
      500,
    )
})

function answerCall({ outcome, output }: StepOf<"tool">, { openCall: call }: Watcher): Work | undefined {
  if (call === undefined) return undefined
  const result = { output, exit: outcome === "failure" ? 2 : 0 }
  const answer =
    outcome === "progress"
      ? call.progress({ output })
      : call.settle(outcome === "error" ? { error: output || "It failed." } : { result })
  // OpenCode may give the call up just then.
  return Effect.ignore(answer)
}

function runAction({ name, seed }: StepOf<"action">, { settings, watcher, seen }: StepContext): Work | undefined {
  const action = settings.actions?.[name]
  if (action === undefined || action.when?.(viewOf(seen)) === false) return undefined
  let picks = 0
  const pick = <A>(items: ReadonlyArray<A>): A => new SeededRandom(seed).pick(String(picks++), items)
  return Effect.catch(action.run({ ...watcher.driver, ...viewOf(seen), pick }), (error) => {
    const [why] = (summaryOf(error) || messageOf(error)).split(/ The screen:|\n/)
    const failed = new WalkEnded({ fault: named("action", name, `The action "${name}" failed: ${why}`) })
    // A process that has ended or hangs is the better explanation.
    return Effect.andThen(watcher.look, failed)
  })
}

/** The work of a step, or undefined if it cannot be taken now. */
export function workOf(step: WalkStep, context: StepContext): Work | undefined {
  const { watcher, seen } = context
  const { ui, llm, server } = watcher.driver
  const { cols, rows } = seen.viewport
  switch (step.do) {
    case "prompt":
      return isAtPrompt(seen) ? Effect.suspend(() => sendPrompt(step, context)) : undefined
    case "stream":
      if (seen.turn !== "model") return undefined
      return Effect.suspend(() => {
        watcher.model.resumed = step.reply
        return llm.release(stall)
      })
    case "tool":
      return answerCall(step, watcher)
    case "command":
      return seen.commands.some(({ id }) => id === step.id)
        ? watcher.answered(ui.dispatch(step.id, step.input))
        : undefined
    case "press":
      return watcher.answered(ui.press(...parseKey(step.key)))
    case "type":
    case "paste":
      return watcher.answered(ui[step.do](step.text))
    case "click": {
      const spot = seen.spots.filter(({ label }) => label === step.label)[step.nth ?? 0]
      if (spot === undefined) return undefined
      const { x, y } = spot
      return watcher.answered(Effect.andThen(ui.mouse({ action: "move", x, y }), ui.mouse({ action: "click", x, y })))
    }
    case "scroll":
      return watcher.answered(ui.mouse({ action: "scroll", direction: step.direction, x: cols >> 1, y: rows >> 1 }))
    case "resize":
      return step.cols === cols && step.rows === rows
        ? undefined
        : watcher.answered(ui.resize({ cols: step.cols, rows: step.rows }))
    case "network":
      return step.state === seen.network ? undefined : setNetwork(watcher, step.state)
    case "restart":
      return Effect.all([server.kill(), server.launch(), isConnected(seen) ? reconnected(watcher) : Effect.void])
    case "wait":
      return Effect.andThen(watcher.fireTimers, watcher.rest(300))
    case "back":
      return Effect.andThen(seen.network === "up" ? Effect.void : setNetwork(watcher, "up"), goBack(watcher))
    case "action":
      return runAction(step, context)
  }
}
