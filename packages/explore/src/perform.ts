import { messageOf, summaryOf } from "@drive/process"
import * as Effect from "effect/Effect"
import type { Prompts } from "./checks/prompts.ts"
import { goBack } from "./checks/way-back.ts"
import type { Exploration } from "./exploration.ts"
import { Halt, named } from "./fault.ts"
import { parseKey } from "./keys.ts"
import { Dice } from "./random.ts"
import { isAtPrompt, isConnected, type Scene, viewOf } from "./scene.ts"
import type { Stage, StepError } from "./stage.ts"
import { stall, type Step, type StepOf } from "./step.ts"

/** What a step is taken on. */
export interface Ground {
  readonly exploration: Exploration
  readonly stage: Stage
  readonly scene: Scene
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
const reconnected = Effect.fnUntraced(function* (stage: Stage): Effect.fn.Return<void, StepError> {
  const { tuis: relay } = stage.handle.instance.relays
  const deadline = performance.now() + stage.patience.answerMs
  do yield* Effect.andThen(Effect.sleep(100), stage.fireTimers)
  while (relay.connections === 0 && performance.now() < deadline)
  yield* stage.rest(200)
})

const setNetwork = Effect.fnUntraced(function* (stage: Stage, state: StepOf<"network">["state"]) {
  const { network } = stage.driver
  const wasDown = stage.network === "down"
  if (state !== "cut") yield* network.set(conditions[(stage.network = state)])
  if (state === "cut" || state === "down") yield* network.killConnections()
  if (isConnected(stage) && (wasDown || state === "cut")) yield* reconnected(stage)
  else yield* stage.rest(100)
})

const sendPrompt = Effect.fnUntraced(function* ({ text, reply }: StepOf<"prompt">, { stage, prompts }: Ground) {
  const { ui } = stage.driver
  if (reply !== undefined) stage.model.prepare(text, reply)
  // Each key costs OpenCode as much as a whole text does, and other steps type.
  yield* stage.answered(Effect.andThen(stage.session.call("insert", text), stage.session.drawn))
  const typed = yield* stage.look
  const draft = typed.editor?.text ?? ""
  // What was in the editor before may have made a command of it.
  if (isAtPrompt(typed) && draft.includes(text) && !draft.startsWith("/")) prompts.sending(text, typed)
  const { work } = stage
  yield* stage.answered(ui.enter())
  const { workChanges } = stage.handle.instance
  if (isConnected(typed))
    yield* Effect.timeoutOption(
      workChanges.until(() => stage.work !== work || undefined),
      500,
    )
})

function answerCall({ outcome, output }: StepOf<"tool">, { openCall: call }: Stage): Work | undefined {
  if (call === undefined) return undefined
  const result = { output, exit: outcome === "failure" ? 2 : 0 }
  const answer =
    outcome === "progress"
      ? call.progress({ output })
      : call.settle(outcome === "error" ? { error: output || "It failed." } : { result })
  // OpenCode may give the call up just then.
  return Effect.ignore(answer)
}

function runAction({ name, seed }: StepOf<"action">, { exploration, stage, scene }: Ground): Work | undefined {
  const action = exploration.actions?.[name]
  if (action === undefined || action.when?.(viewOf(scene)) === false) return undefined
  let picks = 0
  const pick = <A>(items: ReadonlyArray<A>): A => new Dice(seed).pick(String(picks++), items)
  return Effect.catch(action.run({ ...stage.driver, ...viewOf(scene), pick }), (error) => {
    const [why] = (summaryOf(error) || messageOf(error)).split(/ The screen:|\n/)
    const failed = new Halt({ fault: named("action", name, `The action "${name}" failed: ${why}`) })
    // A process that has ended or hangs is the better explanation.
    return Effect.andThen(stage.look, failed)
  })
}

/** The work of a step, or undefined if it cannot be taken in this scene. */
export function workOf(step: Step, ground: Ground): Work | undefined {
  const { stage, scene } = ground
  const { ui, llm, server } = stage.driver
  const { cols, rows } = scene.viewport
  switch (step.do) {
    case "prompt":
      return isAtPrompt(scene) ? Effect.suspend(() => sendPrompt(step, ground)) : undefined
    case "stream":
      if (scene.turn !== "model") return undefined
      return Effect.suspend(() => {
        stage.model.resumed = step.reply
        return llm.release(stall)
      })
    case "tool":
      return answerCall(step, stage)
    case "command":
      return scene.commands.some(({ id }) => id === step.id)
        ? stage.answered(ui.dispatch(step.id, step.input))
        : undefined
    case "press":
      return stage.answered(ui.press(...parseKey(step.key)))
    case "type":
    case "paste":
      return stage.answered(ui[step.do](step.text))
    case "click": {
      const spot = scene.spots.filter(({ label }) => label === step.label)[step.nth ?? 0]
      if (spot === undefined) return undefined
      const { x, y } = spot
      return stage.answered(Effect.andThen(ui.mouse({ action: "move", x, y }), ui.mouse({ action: "click", x, y })))
    }
    case "scroll":
      return stage.answered(ui.mouse({ action: "scroll", direction: step.direction, x: cols >> 1, y: rows >> 1 }))
    case "resize":
      return step.cols === cols && step.rows === rows
        ? undefined
        : stage.answered(ui.resize({ cols: step.cols, rows: step.rows }))
    case "network":
      return step.state === scene.network ? undefined : setNetwork(stage, step.state)
    case "restart":
      return Effect.all([server.kill(), server.launch(), isConnected(scene) ? reconnected(stage) : Effect.void])
    case "wait":
      return Effect.andThen(stage.fireTimers, stage.rest(300))
    case "back":
      return Effect.andThen(scene.network === "up" ? Effect.void : setNetwork(stage, "up"), goBack(stage))
    case "action":
      return runAction(step, ground)
  }
}
