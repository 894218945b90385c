import * as Effect from "effect/Effect"
import { WalkEnded, symptom } from "../failed-check.ts"
import { parseKey } from "../keys.ts"
import { isAtPrompt } from "../observation.ts"
import type { Watcher, StepError } from "../watcher.ts"

/** What a user would try, in order. Ctrl+C comes after these, since it may quit. */
const waysOut = ["escape", "escape", "escape", "escape", "escape", "q", "escape", "up", "enter", "escape", "escape"]

/** Whether the prompt has the focus, and takes a letter. The letter is then taken back. */
const takesText = Effect.fnUntraced(function* (watcher: Watcher): Effect.fn.Return<boolean, StepError> {
  const before = yield* watcher.look
  if (!isAtPrompt(before)) return false
  yield* watcher.answered(watcher.driver.ui.press("z"))
  if ((yield* watcher.look).editor?.text === before.editor?.text) return false
  yield* watcher.answered(watcher.driver.ui.press("backspace"))
  return true
})

/** Presses keys until the prompt takes text. If none leads there, the walk ends with that fault. */
export const goBack = Effect.fnUntraced(function* (watcher: Watcher): Effect.fn.Return<void, StepError> {
  const press = (key: string) =>
    Effect.andThen(watcher.answered(watcher.driver.ui.press(...parseKey(key))), watcher.rest())
  for (const key of waysOut) {
    if (yield* takesText(watcher)) return
    yield* press(key)
  }
  const stuck = watcher.persisting(Effect.map(takesText(watcher), (usable) => (usable ? undefined : true)))
  if (!(yield* stuck)) return
  const seen = yield* watcher.look
  const obstacle =
    seen.dialog !== null
      ? `the dialog "${seen.dialog}" stays open`
      : isAtPrompt(seen)
        ? "the prompt takes no text"
        : "the prompt does not get the focus"
  const message = `There is no way back to the prompt: after Escape, Q, Up and Enter, ${obstacle}.`
  const blocked = new WalkEnded({ fault: symptom("blocked", obstacle, message) })
  if (seen.dialog === null && seen.editor?.kind !== "other") return yield* blocked
  yield* Effect.catchTag(press("ctrl+c"), "TerminalExitedError", () => blocked)
  if (!(yield* takesText(watcher))) yield* blocked
})
