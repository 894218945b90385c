import {
  type Driver,
  type DriverHandle,
  type Errors,
  serverWork,
  type ToolCall,
  type TuiSession,
  tuiWork,
} from "@drive/driver"
import type { SessionNow } from "@drive/opencode"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { crashShown } from "./checks/text.ts"
import { answeredTools } from "./settings.ts"
import { type FailedCheck, WalkEnded, symptom } from "./failed-check.ts"
import { WalkModel } from "./model.ts"
import { overdue, type Deadlines, deadlinesFor } from "./deadlines.ts"
import { isAtPrompt, isConnected, type Observation } from "./observation.ts"
import type { FreshInstance } from "./fresh-instance.ts"

/** What can end a step early. */
export type StepError = WalkEnded | Errors.DriverError

/** The TUI's timers up to this length run out when a walk waits. Longer ones are deadlines, which nobody waits for. */
const waitedMs = 10_000

/** How long the screen must be still after a step: one that only the TUI took, and one that gave the server work. */
const stillMs = { input: 20, work: 130 }

/** A screen that is still changing after this many such windows is animated. */
const mostWindows = 6

/** The instance of one walk or replay, with the ways to wait for it and look at it. */
export class Watcher {
  readonly model = new WalkModel()
  network: Observation["network"] = "up"
  /** Counts the changes in what the model, the sessions and the tools are doing. */
  work = 0
  private readonly calls: Array<ToolCall> = []
  /** The commands and keys that have worked at the prompt. */
  private readonly global = new Set<string>()
  /** Work that has been waited for in vain, and that may be meant to last. */
  private readonly lasting = new Set<string>()
  private restedAt = 0

  private constructor(
    readonly handle: DriverHandle,
    readonly driver: Driver,
    readonly session: TuiSession,
    readonly deadlines: Deadlines,
  ) {}

  /** Takes over an instance's model and tools for as long as the scope lasts. A `hasty` one's checks give up soon. */
  static readonly open = Effect.fnUntraced(function* (
    { handle, driver, session, bootMs }: FreshInstance,
    hasty: boolean,
  ): Effect.fn.Return<Watcher, never, Scope.Scope> {
    const watcher = new Watcher(handle, driver, session, deadlinesFor(bootMs, hasty))
    const { model, toolRouter, workChanges } = handle.instance
    yield* model.llm.serve(watcher.model.serve)
    workChanges.subscribe(() => watcher.work++)
    const nextCall = toolRouter.take(({ name }) => answeredTools.some((answered) => answered === name))
    yield* Effect.forkScoped(Effect.forever(Effect.map(nextCall, (call) => watcher.calls.push(call))))
    return watcher
  })

  /** The oldest call that waits for its result. */
  get openCall(): ToolCall | undefined {
    return this.calls.find(({ state }) => state === "open")
  }

  /** Runs something that needs the TUI's answer. With none, it hangs. */
  answered<A, E>(effect: Effect.Effect<A, E>): Effect.Effect<A, E | WalkEnded> {
    const { session } = this
    const fault = symptom("hang", "TUI", "The TUI no longer answers.")
    const crash = (): FailedCheck | undefined => crashShown(session.terminal.screen.text().split("\n"))
    // A crash takes Drive's plugin with it. So does a walk that turns the plugin off, which is no fault.
    const crashed = session.changes.until(() => (session.plugin === undefined ? crash() : undefined))
    const silent = Effect.map(overdue(this.deadlines, session.terminal.pid), () =>
      session.plugin === undefined ? undefined : fault,
    )
    return Effect.raceFirst(
      effect,
      Effect.flatMap(Effect.raceFirst(crashed, silent), (found) => new WalkEnded({ fault: found })),
    )
  }

  /** What the server has of a session. Undefined if it has been deleted. */
  load(session: string): Effect.Effect<SessionNow | undefined, StepError> {
    const fault = symptom("hang", "server", "The server no longer answers.")
    return this.handle.instance.generation.sessions.load(this.driver.server, session).pipe(
      Effect.catchIf(
        ({ body }) => body?.includes("NotFound") === true,
        () => Effect.undefined,
      ),
      Effect.raceFirst(Effect.andThen(overdue(this.deadlines), new WalkEnded({ fault }))),
    )
  }

  readonly fireTimers: Effect.Effect<void, StepError> = Effect.suspend(() =>
    this.answered(Effect.andThen(this.session.call("fireTimers", waitedMs), this.session.drawn)),
  )

  /** What the TUI shows and offers now. */
  readonly look: Effect.Effect<Observation, StepError> = Effect.gen({ self: this }, function* () {
    const { session, network, global } = this
    const asked = Effect.all([session.call("survey", null), session.call("commands", null)], { concurrency: 2 })
    const [survey, reachable] = yield* this.answered(session.guard(asked))
    const names = [...reachable.map(({ id }) => id), ...survey.keys]
    if (isAtPrompt(survey)) for (const name of names) global.add(name)
    const local = new Set(names.filter((name) => !global.has(name)))
    // Under a dialog the others can still be dispatched, but no key leads to them.
    const commands = reachable.filter(({ id }) => survey.dialog === null || local.has(id))
    const { model, activity } = this.handle.instance
    const turn = model.status().held > 0 ? "model" : this.openCall ? "tool" : activity.idle ? "none" : "user"
    const { screen } = session.terminal
    const { viewport } = screen
    return {
      ...survey,
      commands,
      local,
      turn,
      network,
      viewport,
      frame: screen.frame(),
      screen: screen.text(),
      tools: this.model.tools,
    }
  })

  /** Waits until nothing more will happen unless the walk acts. Gives whether the screen has come to a stop. */
  rest(atLeastMs = 0): Effect.Effect<boolean, StepError> {
    return Effect.gen({ self: this }, function* () {
      let still = false
      for (let windows = 0; !still && windows < mostWindows; windows++) {
        yield* this.workDone
        const window = this.work === this.restedAt && this.network !== "slow" ? stillMs.input : stillMs.work
        const { work } = this
        still = (yield* this.session.stillFor(Math.max(window, atLeastMs))) && this.work === work
      }
      this.restedAt = this.work
      return still
    })
  }

  /** Tries until `probe` finds nothing wrong, and gives what is still wrong at the deadline. */
  persisting<A, E>(probe: Effect.Effect<A | undefined, E>): Effect.Effect<A | undefined, E | StepError> {
    return Effect.gen({ self: this }, function* () {
      let wrong = yield* probe
      for (let waited = 0, pause = 25; wrong !== undefined && waited < this.deadlines.checkMs; pause *= 1.5) {
        // What is missing may be due at the end of a timer.
        if (waited > this.deadlines.checkMs / 3) yield* this.fireTimers
        yield* Effect.sleep(Math.min(pause, 500))
        waited += Math.min(pause, 500)
        wrong = yield* probe
      }
      return wrong
    })
  }

  private readonly workDone: Effect.Effect<void, StepError> = Effect.gen({ self: this }, function* () {
    const { instance } = this.handle
    const pending = Effect.suspend(() => {
      const work = serverWork(instance)
      if (work === undefined) this.lasting.delete("server")
      else if (!this.lasting.has("server")) return Effect.succeed("server")
      return Effect.map(isConnected(this) ? this.answered(tuiWork(this.session)) : Effect.undefined, (own) => {
        if (own === undefined) this.lasting.delete("tui")
        return own === undefined || this.lasting.has("tui") ? undefined : "tui"
      })
    })
    // OpenCode tries a failed request again after some seconds.
    const deadline = performance.now() + this.deadlines.checkMs + 3000
    for (let side = yield* pending; side !== undefined; side = yield* pending) {
      if (performance.now() > deadline) this.lasting.add(side)
      yield* Effect.timeoutOption(this.session.guard(this.session.changes.next), side === "tui" ? 15 : 250)
    }
  })
}
