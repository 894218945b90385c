import { barrierOsc, type TuiApi } from "@drive/opencode"
import { ConnectionClosed, messageOf, Signal } from "@drive/process"
import { isPaste, type Terminal } from "@drive/terminal"
import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"
import type { Backend } from "../backend.ts"
import { OpenCodeError, UiCapabilityError, type UiError, UiTimeoutError } from "../errors.ts"
import type { Half } from "../link.ts"

/** The longest that a TUI may take over one piece of input or one question, on however busy a machine. */
const answerSeconds = 60

/** Where OpenCode gives no sign that it is done, nothing must have changed for this long. */
export const quietMs = 100

/** The screen under a heading, for the end of an error message. */
export const showScreen = (terminal: Terminal): string => {
  const text = terminal.screen.text().trimEnd()
  return text === "" ? "The screen is blank." : `The screen:\n${text}`
}

/** The two ways to one TUI: its terminal, and its half of the plugin. */
export class Channel {
  /** Notified on each change of the screen or the plugin. */
  readonly changes = new Signal()
  /** Set once the TUI has booted. Without them it is driven by its screen alone. */
  capabilities: ReadonlyArray<string> = []
  private sent = 0
  private echoed = 0
  private readonly turn = Semaphore.makeUnsafe(1)

  constructor(
    readonly backend: Backend,
    readonly terminal: Terminal,
    private readonly id: string,
  ) {
    terminal.screen.onOsc(barrierOsc, (number) => (this.echoed = Math.max(this.echoed, Number(number))))
    terminal.changes.subscribe(this.changes.notify)
  }

  get half(): Half | undefined {
    return this.backend.link.tui(this.id)
  }

  can(capability: string): boolean {
    return this.capabilities.includes(capability)
  }

  /** Fails an effect as soon as the TUI ends or the run fails. */
  guard<A, E>(effect: Effect.Effect<A, E>): Effect.Effect<A, E | UiError> {
    return this.backend.guard(Effect.raceFirst(this.terminal.ended, effect))
  }

  /** Asks the plugin, with no deadline. If OpenCode reloads it meanwhile, the new one is asked. */
  call<Name extends keyof TuiApi>(
    method: Name,
    params: Parameters<TuiApi[Name]>[0],
  ): Effect.Effect<ReturnType<TuiApi[Name]>, OpenCodeError> {
    return this.changes
      .until(() => (this.half?.peer.socket.destroyed ? undefined : this.half))
      .pipe(
        Effect.flatMap(({ peer }) =>
          Effect.tryPromise({
            try: () => peer.call(method, params as never) as Promise<ReturnType<TuiApi[Name]>>,
            catch: (cause) =>
              new OpenCodeError({ message: `The TUI could not answer ${method}: ${messageOf(cause)}`, cause }),
          }),
        ),
        Effect.retry({ while: ({ cause }) => cause instanceof ConnectionClosed }),
      )
  }

  /** Asks the plugin for something that needs a capability. */
  ask<Name extends keyof TuiApi>(
    capability: string,
    method: Name,
    params: Parameters<TuiApi[Name]>[0],
  ): Effect.Effect<ReturnType<TuiApi[Name]>, UiError> {
    return Effect.suspend(() => {
      if (this.can(capability)) return this.inTime(`answer ${method}`, this.call(method, params))
      const why = this.capabilities.length === 0 ? "it did not load Drive's plugin" : "this OpenCode does not offer it"
      const message = `This TUI has no ${capability}: ${why}. Drive it by text, keys and mouse instead.`
      return Effect.fail(new UiCapabilityError({ message, capability }))
    })
  }

  /** Sends pieces of input, each once the one before has been drawn, and waits until the last has. */
  send(pieces: ReadonlyArray<string>): Effect.Effect<void, UiError> {
    const one = (piece: string): Effect.Effect<void, UiError> =>
      Effect.suspend(() => {
        const { half } = this
        const pastes = half?.pastes
        // A marker straight after a long paste could be read in halves, and then typed.
        const read = this.changes.until(() => !isPaste(piece) || !half || this.half?.pastes !== pastes || undefined)
        return this.inTime("take input", Effect.all([this.terminal.write(piece), read, this.drawn], { discard: true }))
      })
    return this.turn.withPermit(Effect.forEach(pieces, one, { discard: true }))
  }

  /** Waits until all input so far has been drawn. */
  readonly drawn: Effect.Effect<void, UiError> = Effect.suspend(() => {
    if (!this.can("ui.barrier"))
      return Effect.asVoid(Effect.repeat(this.stillFor(quietMs), { until: (still) => still, times: 20 }))
    const number = ++this.sent
    return this.changes
      .until(() => this.half)
      .pipe(
        Effect.tap(this.terminal.write(`\x1b]${barrierOsc};${number}\x07`)),
        Effect.flatMap((half) =>
          this.changes.until(() => (this.echoed >= number ? true : this.half === half ? undefined : false)),
        ),
        Effect.flatMap((echoed) => (echoed ? Effect.void : this.drawn)),
      )
  })

  /** Waits for the next change, or for this long. Gives whether the time passed with none. */
  stillFor(ms: number): Effect.Effect<boolean> {
    return Effect.timeoutOrElse(Effect.as(this.changes.next, false), {
      duration: ms,
      orElse: () => Effect.succeed(true),
    })
  }

  private inTime<A, E>(what: string, effect: Effect.Effect<A, E>): Effect.Effect<A, E | UiError> {
    return Effect.timeoutOrElse(this.guard(effect), {
      duration: answerSeconds * 1000,
      orElse: () => {
        const message = `The TUI did not ${what} in ${answerSeconds} s. ${showScreen(this.terminal)}`
        return Effect.fail(new UiTimeoutError({ message, frame: this.terminal.screen.frame() }))
      },
    })
  }
}
