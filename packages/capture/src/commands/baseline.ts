// A state must not depend on which commands ran before it. So a process serves the next command only while it can be
// shown to be as it was at the start. Otherwise a new TUI takes over or, if the server has changed, a new instance.
import { type Errors, primaryTui, type RunningTui } from "@drive/driver"
import { cursorLook, type Frame } from "@drive/frame"
import type { UiCommand } from "@drive/opencode"
import * as Effect from "effect/Effect"
import { hashFrame } from "../entry.ts"
import type { Flow } from "../flow.ts"
import type { Live } from "../play.ts"
import { normalizedScreen } from "../still.ts"
import { changedFiles, locksIn, putBack, readFiles } from "./kept-files.ts"
import type { Operator } from "./operator.ts"

/** Equal for two frames exactly when they look the same. */
export const lookOf = (frame: Frame): string => `${hashFrame(frame)} ${cursorLook(frame)}`

const listed = (commands: ReadonlyArray<UiCommand>): string =>
  commands
    .map((command) => JSON.stringify(command))
    .toSorted()
    .join()

/** The longest of the timers that end a toast, a leader key or a request to press again. */
const longestNoticeMs = 10_000

/** A dialog may lie on another, in a view of its own. */
const mostEscapes = 3

/** What an instance was like at a start. */
export interface Baseline {
  readonly look: string
  readonly commands: ReadonlyArray<UiCommand>
  /** Whether a dialog, a view or a mode has taken the place of the start's. */
  readonly hasOpened: Effect.Effect<boolean, Errors.UiError>
  /** Undoes what has been done, and tells whether the instance is then as it was. `last` may be a switch. */
  restore(last: UiCommand | undefined): Effect.Effect<boolean>
}

/** Takes an instance as it is now. */
export const takeBaseline = Effect.fnUntraced(function* (
  { handle: { instance, tuis }, context: { ui } }: Live,
  { announced, attend, rest, stateFolder }: Operator,
  masks: Flow["masks"],
): Effect.fn.Return<Baseline, Errors.UiError> {
  const { layout, generation, setup } = instance
  const tui = tuis.open.get(primaryTui) as RunningTui
  const survey = Effect.suspend(() => tui.process.session.ask("ui.state", "survey", null))
  const readScreen = Effect.all({
    look: Effect.map(normalizedScreen(ui, masks), ({ frame }) => lookOf(frame)),
    commands: ui.commands(),
  })
  const remembered = [layout.config, stateFolder]
  const [start, shown] = [yield* survey, yield* readScreen]
  const project = readFiles([layout.project])
  let memory = readFiles(remembered)

  const isServerSame = (): boolean =>
    announced() === 0 && changedFiles(project, readFiles([layout.project])).length === 0
  const changedMemory = (): ReadonlyArray<string> => changedFiles(memory, readFiles(remembered))
  // The titles of commands tell of switches that the screen does not show.
  const looksSame = Effect.map(
    readScreen,
    ({ look, commands }) => look === shown.look && listed(commands) === listed(shown.commands),
  )
  const hasOpened = Effect.map(
    survey,
    ({ dialog, editor }) => dialog !== start.dialog || editor?.kind !== start.editor?.kind,
  )

  /** What a user would do, and putting back the settings of a TUI that watches them. */
  const undo = Effect.fnUntraced(function* (last: UiCommand | undefined) {
    let escapes = mostEscapes
    const lastResorts = [
      tui.process.session.ask("ui.state", "fireTimers", longestNoticeMs),
      ...(last === undefined ? [] : [ui.dispatch(last.id)]),
    ]
    const nextMove = Effect.map(hasOpened, (open) => (open && escapes-- > 0 ? ui.press("escape") : lastResorts.shift()))
    while (isServerSame()) {
      const changed = changedMemory()
      if (changed.some((path) => path !== generation.watchedSettings?.(setup))) return false
      if (changed.length === 0 && (yield* looksSame)) return true
      const move: Effect.Effect<unknown, Errors.UiError> | undefined =
        changed.length > 0 ? putBack(memory, changed) : yield* nextMove
      if (move === undefined) return false
      yield* Effect.andThen(move, rest)
    }
    return false
  })

  const replaceTui = Effect.gen(function* () {
    yield* tui.process.session.terminal.kill
    // The next TUI would wait out the locks of one that was killed.
    yield* putBack(memory, [...changedMemory(), ...locksIn(stateFolder)])
    tui.lastSession = start.session
    yield* Effect.all([tuis.relaunch, attend])
    // What a TUI notes as it starts is no command's doing.
    memory = readFiles(remembered)
    return isServerSame() && (yield* looksSame)
  })

  const orNot = Effect.orElseSucceed(() => false)
  return {
    ...shown,
    hasOpened,
    restore: (last) =>
      Effect.flatMap(orNot(undo(last)), (undone) =>
        undone || !isServerSame() ? Effect.succeed(undone) : orNot(replaceTui),
      ),
  }
})
