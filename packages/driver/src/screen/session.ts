import { findText, type Frame, hasText, type Viewport } from "@drive/frame"
import { type FileSystemError, Signal } from "@drive/process"
import { type RenderError, renderPng, type StillOptions } from "@drive/render"
import {
  checkViewport,
  encodeMouse,
  encodeTyping,
  InputError,
  type Mouse,
  type Terminal,
  type TerminalExitedError,
  type TimelineWriter,
  type WithFrame,
} from "@drive/terminal"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Semaphore from "effect/Semaphore"
import { checkName, type MediaFolder } from "../media.ts"
import {
  type ScreenError,
  UiElementAmbiguousError,
  UiTargetError,
  UiTimeoutError,
  UiWaitTimeoutError,
} from "./errors.ts"
import { NoteOfInput } from "./note-of-input.ts"
import type { Box, ClickOptions, TextTarget, WaitForOptions } from "./types.ts"

/** The operation that is running, and the timeout of its wait if it is given none. Without that it has its own default. */
export const CurrentWait = Context.Reference<{ readonly operation: string; readonly timeout?: number | undefined }>(
  "opencode-drive/CurrentWait",
  { defaultValue: () => ({ operation: "wait" }) },
)

const waitTimeoutMs = 5000

/** The longest that a program may take over one piece of input or one question, on however busy a machine. */
const answerSeconds = 60

/** Where a program gives no sign that it is done, nothing must have changed for this long. */
export const quietMs = 100

/** The pause between typing and Enter, in keys. */
const breathKeys = 5

/** A query as a message shows it. */
export const describe = (query: unknown): string => (query instanceof RegExp ? String(query) : JSON.stringify(query))

/** Encoded input, in one piece or several, or why it cannot be sent. */
export type Input = Result.Result<string | ReadonlyArray<string>, InputError>

/** How input is to look to a viewer. */
export interface Presentation {
  /** The recording, which notes keys and clicks. */
  readonly timeline?: TimelineWriter | undefined
  /** The time between typed characters, where typing is to look human. */
  readonly typingMs?: number | undefined
}

/** Drives any program through its terminal. `E` is what a subclass adds to the ways in which that can fail. */
export class ScreenSession<E = never> {
  /** Notified on each change of the screen, and of whatever else a subclass watches. */
  readonly changes = new Signal()
  private readonly inputTurn = Semaphore.makeUnsafe(1)

  constructor(
    readonly terminal: Terminal,
    private readonly media: MediaFolder,
    readonly presentation: Presentation = {},
  ) {
    terminal.changes.subscribe(this.changes.notify)
  }

  /** Fails an effect as soon as the program ends. */
  guard<A, E2>(effect: Effect.Effect<A, E2>): Effect.Effect<A, E | E2 | TerminalExitedError> {
    return Effect.raceFirst(this.terminal.ended, effect)
  }

  /** Writes one piece of input, and waits until it has been drawn: here, until the screen is still. */
  protected deliver(piece: string): Effect.Effect<void, E | ScreenError> {
    const still = Effect.repeat(this.stillFor(quietMs), { until: (isStill) => isStill, times: 20 })
    return Effect.asVoid(Effect.andThen(this.terminal.write(piece), still))
  }

  /** Sends input, each piece once the one before has been drawn. Nothing is sent unless all of it can be. */
  send(...inputs: ReadonlyArray<Input>): Effect.Effect<void, E | ScreenError> {
    const one = (piece: string): Effect.Effect<void, E | ScreenError> =>
      Effect.flatMap(NoteOfInput, (noteOf) => {
        const { timeline } = this.presentation
        const note = timeline && piece !== "" ? noteOf(piece) : undefined
        if (note !== undefined) timeline?.note(note)
        return this.inTime("take input", this.deliver(piece))
      })
    return Effect.flatMap(Effect.fromResult(Result.all(inputs)), (pieces) =>
      this.inputTurn.withPermit(Effect.forEach(pieces.flat(), one, { discard: true })),
    )
  }

  /** Types a character every `ms`, and sends `after` a breath later. A recording keeps that pace even if the program lags. */
  typeEvenly(text: string, ms: number, ...after: ReadonlyArray<Input>): Effect.Effect<void, E | ScreenError> {
    return Effect.flatMap(Effect.fromResult(encodeTyping(text)), () => {
      const pause = Effect.sleep(ms)
      const keys = Array.from(new Intl.Segmenter().segment(text), ({ segment }) =>
        Effect.all([this.send(encodeTyping(segment)), pause], { concurrency: 2 }),
      )
      const steps = [...keys, ...Array.from({ length: after.length > 0 ? breathKeys : 0 }, () => pause)]
      return Effect.andThen(this.presentation.timeline?.evenly(ms, steps) ?? Effect.all(steps), this.send(...after))
    })
  }

  /** Waits until all that has happened so far has been drawn. */
  readonly drawn: Effect.Effect<void, E | ScreenError> = Effect.suspend(() => this.send(Result.succeed("")))

  /** Mouse actions as one piece of input. */
  mouseInput(...actions: ReadonlyArray<Mouse>): Input {
    const reports = Result.all(actions.map((action) => encodeMouse(action, this.terminal.screen.viewport)))
    return Result.map(reports, (all) => all.join(""))
  }

  /** The input that clicks a cell of a box: its middle, unless `x` and `y` say otherwise. */
  clickInput(box: Box, options: ClickOptions): Effect.Effect<Input, UiTargetError> {
    const { x = Math.floor(box.width / 2), y = Math.floor(box.height / 2), button } = options
    const cell = { x: box.x + x, y: box.y + y }
    return x >= 0 && x < box.width && y >= 0 && y < box.height
      ? Effect.succeed(this.mouseInput({ ...cell, action: "move" }, { ...cell, action: "click", button }))
      : new UiTargetError({ message: `${x},${y} is outside the target, which is ${box.width}x${box.height} cells.` })
  }

  /** Resizes the terminal, and gives its new size. */
  resize(size: Viewport): Effect.Effect<Viewport, ScreenError> {
    return Effect.tap(Effect.fromResult(checkViewport(size)), this.terminal.resize)
  }

  readonly text: Effect.Effect<string, E | ScreenError> = this.read(() => this.terminal.screen.text())
  readonly frame: Effect.Effect<Frame, E | ScreenError> = this.read(() => this.terminal.screen.frame())

  /** Whether text is on screen. */
  shows(what: string | RegExp): Effect.Effect<boolean, E | ScreenError> {
    return this.read(() => this.showsNow(what))
  }

  /** Saves a PNG, and gives its path. */
  screenshot(
    name: string,
    options?: StillOptions,
  ): Effect.Effect<string, E | ScreenError | FileSystemError | RenderError> {
    return Effect.gen({ self: this }, function* () {
      const stem = yield* Effect.fromResult(checkName("a screenshot", name.replace(/\.png$/, "")))
      return yield* this.media.save(stem, ".png", yield* renderPng(yield* this.frame, options))
    })
  }

  waitForText(
    what: string | RegExp,
    { timeout, absent = false }: WaitForOptions,
  ): Effect.Effect<void, E | ScreenError> {
    const wait = this.changes.until(() => this.showsNow(what) !== absent || undefined)
    return Effect.asVoid(this.withDeadline(wait, () => `${describe(what)}${absent ? " to go" : ""}`, timeout))
  }

  /** Waits for text to click, and gives its cells. */
  locateText({ text, nth }: TextTarget, timeout?: number): Effect.Effect<Box, E | ScreenError> {
    const wait = this.changes.until(() => {
      const matches = findText(this.terminal.screen.frame(), text)
      const chosen = matches.at(nth ?? 0)
      return chosen && { chosen, matches }
    })
    const found = this.withDeadline(wait, () => `${describe(text)}, to click it`, timeout)
    return Effect.flatMap(found, ({ chosen, matches }) => {
      if (nth !== undefined || matches.length === 1) return Effect.succeed({ ...chosen, height: 1 })
      const places = matches.slice(0, 10).map(({ x, y }) => `${x},${y}`)
      const summary = `${describe(text)} shows in ${matches.length} places (${places.join("; ")}). Pick one with nth.`
      const { frame: _, ...fields } = this.withScreen(summary)
      return new UiElementAmbiguousError({ ...fields, matches })
    })
  }

  /** The first value of `probe` that is not undefined. It is run now, and again on each change, or after `interval`. */
  poll<A, E2>(probe: Effect.Effect<A | undefined, E2>, interval: number = Infinity): Effect.Effect<A, E2> {
    return Effect.suspend(() => {
      let changed = true
      const unsubscribe = this.changes.subscribe(() => (changed = true))
      const nextChange = this.changes.until(() => changed || undefined)
      const attempt = Effect.andThen(Effect.timeoutOption(nextChange, interval), () => {
        changed = false
        return probe
      })
      const found = Effect.repeat(attempt, { until: (value): value is A => value !== undefined })
      return Effect.ensuring(found, Effect.sync(unsubscribe))
    })
  }

  /** Waits for the next change, or for this long. Gives whether the time passed with none. */
  stillFor(ms: number): Effect.Effect<boolean> {
    return Effect.timeoutOrElse(Effect.as(this.changes.next, false), {
      duration: ms,
      orElse: () => Effect.succeed(true),
    })
  }

  /** Gives a user's wait its deadline. `waitingFor` says, at the deadline, what did not come. */
  withDeadline<A, E2>(
    wait: Effect.Effect<A, E2>,
    waitingFor: () => string,
    given: number | undefined,
    ownDefault: number = waitTimeoutMs,
  ): Effect.Effect<A, E | E2 | ScreenError> {
    return Effect.flatMap(CurrentWait, ({ operation, timeout }): Effect.Effect<A, E | E2 | ScreenError> => {
      const duration = given ?? timeout ?? ownDefault
      if (!(duration >= 0))
        return new InputError({ message: `The timeout ${duration} is not a number of milliseconds.` })
      const orElse = (): UiWaitTimeoutError =>
        new UiWaitTimeoutError({
          ...this.withScreen(`Waited ${duration} ms for ${waitingFor()}.`),
          operation,
          milliseconds: duration,
        })
      return Effect.timeoutOrElse(this.guard(wait), { duration, orElse })
    })
  }

  /** The members of an error that shows the screen after its first sentence. */
  withScreen(summary: string): WithFrame {
    const text = this.terminal.screen.text().trimEnd()
    const message = `${summary} ${text === "" ? "The screen is blank." : `The screen:\n${text}`}`
    return { message, summary, frame: this.terminal.screen.frame() }
  }

  /** Fails if the program takes longer over something than any that is working would. */
  protected inTime<A, E2>(what: string, effect: Effect.Effect<A, E2>): Effect.Effect<A, E | E2 | ScreenError> {
    const milliseconds = answerSeconds * 1000
    const tooLong = (operation: string): UiTimeoutError =>
      new UiTimeoutError({
        ...this.withScreen(`The TUI did not ${what} in ${answerSeconds} s.`),
        operation,
        milliseconds,
      })
    return Effect.timeoutOrElse(this.guard(effect), {
      duration: milliseconds,
      orElse: () => Effect.flatMap(CurrentWait, ({ operation }) => tooLong(operation)),
    })
  }

  private read<A>(look: () => A): Effect.Effect<A, E | ScreenError> {
    return Effect.suspend(() => this.guard(Effect.sync(look)))
  }

  private showsNow(what: string | RegExp): boolean {
    return hasText(this.terminal.screen.text(), what)
  }
}
