import { findText } from "@drive/frame"
import type { UiBox, UiElement, UiNode } from "@drive/opencode"
import * as Effect from "effect/Effect"
import { UiElementAmbiguousError, type UiError, UiTargetError } from "../errors.ts"
import { type Channel, showScreen } from "./channel.ts"
import type { ClickOptions, ClickTarget, TextTarget } from "./types.ts"
import { describe, withDeadline } from "./wait.ts"

const gone = (what: string): UiTargetError =>
  new UiTargetError({ message: `${what} is not on screen. Look it up again, since numbers change as the screen does.` })

/** The `num` of a target. A node must still be the one that was found, not a later one with its id. */
export function numberOf(channel: Channel, target: number | UiElement | UiNode): Effect.Effect<number, UiError> {
  if (typeof target === "number") return Effect.succeed(target)
  if ("num" in target) return Effect.succeed(target.num)
  return Effect.flatMap(channel.ask("ui.snapshot", "snapshot", null), ({ nodes }) =>
    nodes.some(
      ({ id, instance, element }) => id === target.id && instance === target.instance && element === target.element,
    )
      ? Effect.succeed(target.element)
      : gone(`The node ${target.id}`),
  )
}

const boxOfText = Effect.fnUntraced(function* (
  channel: Channel,
  { text, nth }: TextTarget,
  timeout?: number,
): Effect.fn.Return<UiBox, UiError> {
  const wait = channel.changes.until(() => {
    const matches = findText(channel.terminal.screen.frame(), text)
    const chosen = matches.at(nth ?? 0)
    return chosen && { chosen, matches }
  })
  const { chosen, matches } = yield* withDeadline(channel, wait, () => `${describe(text)}, to click it`, timeout)
  if (nth !== undefined || matches.length === 1) return { ...chosen, height: 1 }
  const places = matches
    .slice(0, 10)
    .map(({ x, y }) => `${x},${y}`)
    .join("; ")
  const message = `${describe(text)} shows in ${matches.length} places (${places}). Pick one with nth. ${showScreen(channel.terminal)}`
  return yield* new UiElementAmbiguousError({ message, matches })
})

function boxOf(channel: Channel, target: ClickTarget, timeout?: number): Effect.Effect<UiBox, UiError> {
  if (typeof target === "string" || target instanceof RegExp) return boxOfText(channel, { text: target }, timeout)
  if (typeof target === "object" && "text" in target) return boxOfText(channel, target, timeout)
  return Effect.flatMap(numberOf(channel, target), (num) =>
    Effect.flatMap(channel.ask("ui.state", "locate", num), (box) =>
      box === null ? gone(`Element ${num}`) : Effect.succeed(box),
    ),
  )
}

/** The cell of the screen that a click on a target goes to. */
export const cellOf = (
  channel: Channel,
  target: ClickTarget,
  options: ClickOptions,
): Effect.Effect<{ readonly x: number; readonly y: number }, UiError> =>
  Effect.flatMap(boxOf(channel, target, options.timeout), (box) => {
    const { x = Math.floor(box.width / 2), y = Math.floor(box.height / 2) } = options
    return x >= 0 && x < box.width && y >= 0 && y < box.height
      ? Effect.succeed({ x: box.x + x, y: box.y + y })
      : new UiTargetError({ message: `${x},${y} is outside the target, which is ${box.width}x${box.height} cells.` })
  })
