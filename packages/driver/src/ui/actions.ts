import type { UiState } from "@drive/opencode"
import {
  checkViewport,
  encodeKey,
  encodeMouse,
  encodePaste,
  encodeTyping,
  type InputError,
  type Mouse,
  plainText,
  textLimits,
} from "@drive/terminal"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { type UiError, UiTargetError } from "../errors.ts"
import type { Channel } from "./channel.ts"
import { cellOf, numberOf } from "./targets.ts"
import type { UiActions } from "./types.ts"

type Input = Result.Result<string | ReadonlyArray<string>, InputError>

/** The state of a TUI that cannot tell its own. */
const unknownState: UiState = { focused: { editor: false }, elements: [] }

/**
 * Each key costs OpenCode about 5 ms. Of a text longer than this, the middle goes straight into the focused editor. Its
 * first character and last word are still keys, since they are what switches modes and opens completions.
 */
const longestAllKeys = 40

export function makeActions(channel: Channel): UiActions {
  const { terminal } = channel
  const state = Effect.suspend(() =>
    channel.can("ui.state") ? channel.ask("ui.state", "state", null) : Effect.succeed(unknownState),
  )

  /** Nothing is sent unless all of it can be. Input that makes the TUI quit has worked. */
  const send = (...inputs: ReadonlyArray<Input>): Effect.Effect<UiState, UiError> =>
    Effect.flatMap(Effect.tap(Effect.fromResult(Result.all(inputs)), terminal.alive), (pieces) =>
      Effect.andThen(channel.send(pieces.flat()), state).pipe(
        Effect.catchTag("TerminalExitedError", (error) =>
          error.status.code === 0 ? Effect.succeed(unknownState) : Effect.fail(error),
        ),
      ),
    )
  const redraw = send(Result.succeed(""))
  const mouse = (...actions: ReadonlyArray<Mouse>): Effect.Effect<UiState, UiError> =>
    Effect.suspend(() =>
      send(
        Result.map(Result.all(actions.map((action) => encodeMouse(action, terminal.screen.viewport))), (all) =>
          all.join(""),
        ),
      ),
    )

  const type = Effect.fnUntraced(function* (given: string, ...after: ReadonlyArray<Input>) {
    const text = yield* Effect.fromResult(plainText(given))
    const noEditor = text.length > textLimits.keys && !(yield* state).focused.editor
    if (text.length <= longestAllKeys || noEditor || !channel.can("ui.insert"))
      return yield* send(encodeTyping(text), ...after)
    const [first = ""] = text
    const last = /\S{0,15}.$/su.exec(text.slice(-longestAllKeys + 2))?.[0] ?? ""
    const middle = text.slice(first.length, -last.length)
    yield* send(encodeTyping(first))
    const inserted = yield* channel.ask("ui.insert", "insert", middle)
    return yield* send(encodeTyping(inserted ? last : middle + last), ...after)
  })

  return {
    type: (text) => type(text),
    submit: (text) => type(text, encodeKey("enter")),
    paste: (text) => (text === "" ? state : send(encodePaste(text))),
    press: (key, modifiers) => send(encodeKey(key, modifiers)),
    enter: () => send(encodeKey("enter")),
    arrow: (direction) => send(encodeKey(direction)),
    mouse: (action) => mouse(action),
    click: (target, options = {}) =>
      Effect.flatMap(cellOf(channel, target, options), (cell) =>
        mouse({ ...cell, action: "move" }, { ...cell, action: "click", button: options.button }),
      ),
    focus: Effect.fnUntraced(function* (target) {
      const num = yield* numberOf(channel, target)
      if (yield* channel.ask("ui.focus", "focus", num)) return yield* redraw
      return yield* new UiTargetError({
        message: `No element on screen that takes focus has the number ${num}. See ui.state.`,
      })
    }),
    resize: Effect.fnUntraced(function* (given) {
      const viewport = yield* Effect.fromResult(checkViewport(given))
      yield* terminal.resize(viewport)
      if (channel.can("ui.barrier")) yield* channel.ask("ui.barrier", "resized", viewport)
      return yield* redraw
    }),
  }
}
