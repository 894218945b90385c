// Tries the commands of one part of a flow, on as few instances as will do.
import type { Errors } from "@drive/driver"
import type { UiCommand } from "@drive/opencode"
import { messageOf } from "@drive/process"
import type * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type { Flow, FlowPart } from "../flow.ts"
import type { TriedCommand } from "../manifest.ts"
import { type Live, playFlow, type PlayOptions, type PlayResult, type StateScreen } from "../play.ts"
import { defaultTimeoutMs } from "../stage.ts"
import { normalizedScreen } from "../still.ts"
import { byName, enterStep, idOf, type Route } from "./address.ts"
import { type Baseline, lookOf, takeBaseline } from "./baseline.ts"
import { operate, type Operator } from "./operator.ts"
import { shareOf } from "./parts.ts"

/** A route that is still to be taken. Its step is Enter if it has no command of its own. */
interface Trial extends Route {
  readonly first: UiCommand
  readonly second?: UiCommand | undefined
  /** The look of the screen that its step starts from. */
  readonly opened?: string
}

const titleOf = ({ id, title }: UiCommand): string => title || id

/** Why a flow leaves a route alone, if it does. */
function skipReason({ commands }: Flow, route: Route): string | undefined {
  const skip = Object.entries((typeof commands === "object" && commands.skip) || {})
  return skip.find(([, pattern]) => idOf(route).search(pattern) >= 0)?.[0]
}

type Outcome = Pick<TriedCommand, "leftOut" | "failed">

/** Why a command has no state, if its error is the command's own doing. Any other error stays one. */
function outcomeOf(error: Errors.DriverError | Cause.TimeoutError): Effect.Effect<Outcome, Errors.DriverError> {
  if (error._tag === "TerminalExitedError")
    return Effect.succeed(
      error.status.code === 0 ? { leftOut: "It ends the TUI." } : { leftOut: "It crashes the TUI.", failed: true },
    )
  return error._tag === "TimeoutError" || error._tag === "UiWaitTimeoutError" || error._tag === "UiTimeoutError"
    ? Effect.succeed({ leftOut: "The TUI does not come to rest.", failed: true })
    : Effect.fail(error)
}

/** The trials of one part, and what has come of them. */
class Trials {
  readonly screens: Array<StateScreen> = []
  readonly tried: Array<TriedCommand> = []
  /** Undefined until the first instance has listed its commands. */
  ahead: Array<Trial> | undefined

  constructor(
    private readonly flow: Flow,
    private readonly part: FlowPart,
    private readonly options: PlayOptions,
  ) {}

  /** Goes on with the trials, until they are done or have changed this instance for good. */
  readonly runOn = (live: Live): Effect.Effect<void, Errors.DriverError> =>
    Effect.gen({ self: this }, function* () {
      const { timeout = defaultTimeoutMs } = this.options
      const operator = yield* operate(live.context)
      const baseline = yield* takeBaseline(live, operator, this.flow.masks)
      const ahead = (this.ahead ??= this.plan(baseline.commands))
      for (let trial = ahead.shift(); trial !== undefined; trial = ahead.shift()) {
        const attempt = Effect.timeout(this.attempt(trial, live, operator, baseline), timeout)
        const outcome = yield* Effect.result(attempt)
        if (outcome._tag === "Failure") return this.note(trial, yield* outcomeOf(outcome.failure))
        this.note(trial, { leftOut: outcome.success })
        live.progress()
        const last = trial.step === undefined ? trial.first : trial.second
        const restored = Effect.timeoutOrElse(baseline.restore(last), {
          duration: timeout,
          orElse: () => Effect.succeed(false),
        })
        if (ahead.length === 0 || !(yield* restored)) return
        live.progress()
      }
    }).pipe(Effect.scoped)

  private note(trial: Trial, outcome: Outcome): void {
    this.tried.push({ id: idOf(trial), command: (trial.second ?? trial.first).id, ...outcome })
  }

  /** Those of some trials that the flow does not skip. The others are noted. */
  private allowed(trials: ReadonlyArray<Trial>): Array<Trial> {
    return trials.filter((trial) => {
      const reason = skipReason(this.flow, trial)
      if (reason !== undefined) this.note(trial, { leftOut: reason })
      return reason === undefined
    })
  }

  private plan(commands: ReadonlyArray<UiCommand>): Array<Trial> {
    const { part } = this
    const isOurs = (name: string): boolean => ("share" in part ? shareOf(name) === part.share : name === part.command)
    const ours = [...byName(commands)].filter(([name]) => isOurs(name))
    return this.allowed(ours.map(([command, first]) => ({ from: part.from, command, first })))
  }

  /** Enter, and each command that has come with what a command opened. */
  private stepsInto(
    trial: Trial,
    opened: string,
    now: ReadonlyArray<UiCommand>,
    atStart: ReadonlyArray<UiCommand>,
  ): Array<Trial> {
    const added = [...byName(now)].filter(([, { id }]) => !atStart.some((command) => command.id === id))
    return this.allowed([
      ...added.map(([step, second]) => ({ ...trial, opened, step, second })),
      { ...trial, opened, step: enterStep },
    ])
  }

  /** Takes a route, and keeps the screen at its end. Gives the reason if that is no state. */
  private attempt(
    trial: Trial,
    live: Live,
    { take }: Operator,
    baseline: Baseline,
  ): Effect.Effect<string | undefined, Errors.DriverError> {
    return Effect.gen({ self: this }, function* () {
      const { ui } = live.context
      const { flow } = this
      yield* take(trial.first)
      if (trial.step !== undefined) yield* take(trial.second)
      const still = yield* normalizedScreen(ui, flow.masks)
      const look = lookOf(still.frame)
      if (look === trial.opened || (look === baseline.look && trial.step === undefined)) return "It draws nothing."
      if (look === baseline.look) return "It closes what was open."
      const stepTitle = trial.step && (trial.second ? titleOf(trial.second) : "Enter")
      const title = [flow.states[trial.from]?.title, titleOf(trial.first), stepTitle].filter(Boolean).join(" › ")
      const screen = { ...still, state: idOf(trial), title, unexpected: undefined, fromMs: undefined, toMs: undefined }
      yield* this.options.onScreen?.(screen, live) ?? Effect.void
      this.screens.push(screen)
      if (trial.step === undefined && (yield* baseline.hasOpened))
        this.ahead?.unshift(...this.stepsInto(trial, look, yield* ui.commands(), baseline.commands))
      return undefined
    })
  }
}

/** Plays a flow or, if it is a part that tries commands, those. */
export const playPart = Effect.fnUntraced(function* (flow: Flow, options: PlayOptions): Effect.fn.Return<PlayResult> {
  if (flow.part === undefined) return yield* playFlow(flow, options)
  const trials = new Trials(flow, flow.part, options)
  const { screens, tried } = trials
  const { from } = flow.part
  const onScreen = (screen: StateScreen, live: Live): Effect.Effect<void, Errors.DriverError> =>
    screen.state === from ? trials.runOn(live) : Effect.void
  for (;;) {
    const { failure } = yield* playFlow(flow, { ...options, video: false, onScreen })
    if (failure?.started === false && trials.ahead === undefined)
      return { screens, tried, untried: messageOf(failure.error) }
    if (failure !== undefined || !trials.ahead?.length) return { screens, tried, failure }
  }
})
