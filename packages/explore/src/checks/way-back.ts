import * as Effect from "effect/Effect"
import { Halt, symptom } from "../fault.ts"
import { parseKey } from "../keys.ts"
import { isAtPrompt } from "../scene.ts"
import type { Stage, StepError } from "../stage.ts"

/** What a user would try, in order. Ctrl+C comes after these, since it may quit. */
const waysOut = ["escape", "escape", "escape", "escape", "escape", "q", "escape", "up", "enter", "escape", "escape"]

/** Whether the prompt has the focus, and takes a letter. The letter is then taken back. */
const takesText = Effect.fnUntraced(function* (stage: Stage): Effect.fn.Return<boolean, StepError> {
  const before = yield* stage.look
  if (!isAtPrompt(before)) return false
  yield* stage.answered(stage.driver.ui.press("z"))
  if ((yield* stage.look).editor?.text === before.editor?.text) return false
  yield* stage.answered(stage.driver.ui.press("backspace"))
  return true
})

/** Presses keys until the prompt takes text. If none leads there, the walk ends with that fault. */
export const goBack = Effect.fnUntraced(function* (stage: Stage): Effect.fn.Return<void, StepError> {
  const press = (key: string) => Effect.andThen(stage.answered(stage.driver.ui.press(...parseKey(key))), stage.rest())
  for (const key of waysOut) {
    if (yield* takesText(stage)) return
    yield* press(key)
  }
  const stuck = stage.persisting(Effect.map(takesText(stage), (usable) => (usable ? undefined : true)))
  if (!(yield* stuck)) return
  const scene = yield* stage.look
  const obstacle =
    scene.dialog !== null
      ? `the dialog "${scene.dialog}" stays open`
      : isAtPrompt(scene)
        ? "the prompt takes no text"
        : "the prompt does not get the focus"
  const message = `There is no way back to the prompt: after Escape, Q, Up and Enter, ${obstacle}.`
  const blocked = new Halt({ fault: symptom("blocked", obstacle, message) })
  if (scene.dialog === null && scene.editor?.kind !== "other") return yield* blocked
  yield* Effect.catchTag(press("ctrl+c"), "TerminalExitedError", () => blocked)
  if (!(yield* takesText(stage))) yield* blocked
})
