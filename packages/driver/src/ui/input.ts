import { didYouMean, sentences, type UiElement, type UiNode, type UiState } from "@drive/opencode"
import { encodeKey, encodePaste, encodeTyping, plainText, textLimits } from "@drive/terminal"
import * as Effect from "effect/Effect"
import { type UiError, UiTargetError } from "../errors.ts"
import type { Input } from "../screen/session.ts"
import type { Box } from "../screen/types.ts"
import type { Implementation, TuiSession } from "./session.ts"
import type { ClickTarget, UiActions } from "./types.ts"

/** The state of a TUI that cannot tell its own. */
const unknownState: UiState = { focused: { editor: false }, elements: [] }

const stateOf = (session: TuiSession): Effect.Effect<UiState, UiError> =>
  session.can("ui.state") ? session.ask("ui.state", "state", null) : Effect.succeed(unknownState)

/** Runs some input, and gives the state that follows. Input that makes the TUI quit has worked. */
const thenState = (session: TuiSession, input: Effect.Effect<void, UiError>): Effect.Effect<UiState, UiError> =>
  Effect.flatMap(session.terminal.alive, () =>
    Effect.andThen(input, stateOf(session)).pipe(
      Effect.catchTag("TerminalExitedError", (error) =>
        error.status.code === 0 ? Effect.succeed(unknownState) : Effect.fail(error),
      ),
    ),
  )

const send = (session: TuiSession, ...inputs: ReadonlyArray<Input>): Effect.Effect<UiState, UiError> =>
  thenState(session, session.send(...inputs))

/**
 * Each key costs OpenCode about 5 ms. Of a text longer than this, the middle goes straight into the focused editor. Its
 * first character and last word are still keys, since they are what switches modes and opens completions.
 */
const longestAllKeys = 40

const type = Effect.fnUntraced(function* (session: TuiSession, given: string, ...after: ReadonlyArray<Input>) {
  const text = yield* Effect.fromResult(plainText(given))
  const { typingMs } = session.presentation
  if (typingMs !== undefined) return yield* thenState(session, session.typeEvenly(text, typingMs, ...after))
  const noEditor = text.length > textLimits.keys && !(yield* stateOf(session)).focused.editor
  if (text.length <= longestAllKeys || noEditor || !session.can("ui.insert"))
    return yield* send(session, encodeTyping(text), ...after)
  const [first = ""] = text
  const last = /\S{0,15}.$/su.exec(text.slice(-longestAllKeys + 2))?.[0] ?? ""
  const middle = text.slice(first.length, -last.length)
  yield* send(session, encodeTyping(first))
  const inserted = yield* session.ask("ui.insert", "insert", middle)
  return yield* send(session, encodeTyping(inserted ? last : middle + last), ...after)
})

const gone = (what: string): UiTargetError =>
  new UiTargetError({ message: `${what} is not on screen. Look it up again, since numbers change as the screen does.` })

/** The `num` of a target. A node must still be the one that was found, not a later one with its id. */
function numberOf(session: TuiSession, target: number | UiElement | UiNode): Effect.Effect<number, UiError> {
  if (typeof target === "number") return Effect.succeed(target)
  if ("num" in target) return Effect.succeed(target.num)
  const isTarget = ({ id, instance, element }: UiNode): boolean =>
    id === target.id && instance === target.instance && element === target.element
  return Effect.flatMap(session.ask("ui.snapshot", "snapshot", null), ({ nodes }) =>
    nodes.some(isTarget) ? Effect.succeed(target.element) : gone(`The node ${target.id}`),
  )
}

const boxOf = Effect.fnUntraced(function* (
  session: TuiSession,
  target: ClickTarget,
  timeout?: number,
): Effect.fn.Return<Box, UiError> {
  if (typeof target === "string" || target instanceof RegExp)
    return yield* session.locateText({ text: target }, timeout)
  if (typeof target === "object" && "text" in target) return yield* session.locateText(target, timeout)
  const num = yield* numberOf(session, target)
  return (yield* session.ask("ui.state", "locate", num)) ?? (yield* gone(`Element ${num}`))
})

const dispatch = Effect.fnUntraced(function* (
  session: TuiSession,
  id: string,
  input?: string,
): Effect.fn.Return<void, UiError> {
  if (yield* session.ask("ui.commands", "dispatch", { id, input })) return yield* session.drawn
  const ids = (yield* session.ask("ui.commands", "commands", null)).map((command) => command.id)
  const message = sentences(`No command "${id}" can be run on this screen.`, didYouMean(id, ids), "See ui.commands.")
  return yield* new UiTargetError({ message })
})

export const actions: Implementation<UiActions> = {
  type: (session, text) => type(session, text),
  submit: (session, text) => type(session, text, encodeKey("enter")),
  paste: (session, text) => (text === "" ? stateOf(session) : send(session, encodePaste(text))),
  press: (session, key, modifiers) => send(session, encodeKey(key, modifiers)),
  enter: (session) => send(session, encodeKey("enter")),
  arrow: (session, direction) => send(session, encodeKey(direction)),
  mouse: (session, action) => send(session, session.mouseInput(action)),
  click: Effect.fnUntraced(function* (session, target, options = {}) {
    const box = yield* boxOf(session, target, options.timeout)
    return yield* send(session, yield* session.clickInput(box, options))
  }),
  focus: Effect.fnUntraced(function* (session, target) {
    const num = yield* numberOf(session, target)
    if (yield* session.ask("ui.focus", "focus", num)) return yield* thenState(session, session.drawn)
    const message = `No element on screen that takes focus has the number ${num}. See ui.state.`
    return yield* new UiTargetError({ message })
  }),
  dispatch: (session, id, input) => thenState(session, dispatch(session, id, input)),
  resize: Effect.fnUntraced(function* (session, size) {
    const viewport = yield* session.resize(size)
    if (session.can("ui.barrier")) yield* session.ask("ui.barrier", "resized", viewport)
    return yield* thenState(session, session.drawn)
  }),
}
