import { TerminalExitedError } from "@drive/terminal"
import { messageOf } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { Prompts } from "./checks/prompts.ts"
import { checkRedraw } from "./checks/redraw.ts"
import { crashShown, debrisIn, strayText } from "./checks/text.ts"
import { ExploreError } from "./errors.ts"
import type { ExploreSettings, WalkProperty } from "./settings.ts"
import { type FailedCheck, WalkEnded, named, symptom } from "./failed-check.ts"
import { workOf } from "./perform.ts"
import { type Observation, viewOf } from "./observation.ts"
import { Watcher, type StepError } from "./watcher.ts"
import { isPassive, type WalkStep } from "./step.ts"
import type { FreshInstance } from "./fresh-instance.ts"

type WalkError = Exclude<StepError, WalkEnded> | ExploreError

/** OpenTUI's console and its statistics lie over the TUI, and show logs and timings as they are. */
const debugOverlay = /Console \(Focused\)|Debug Information|\[Copy \(ctrl\+/

/** A server that dies breaks its connections before its exit is reported. */
const exitNoticeMs = 1000

/** Takes steps on an instance of its own, and makes every check after each. */
export class StepRunner {
  /** The faults so far, each once. */
  readonly faults: Array<FailedCheck> = []
  /** Whether no further step can be taken. */
  halted = false
  private readonly prompts: Prompts
  /** What looks like debris, and was given to OpenCode. */
  private readonly supplied = new Set<string>()

  private constructor(
    private readonly settings: ExploreSettings,
    readonly watcher: Watcher,
    public seen: Observation,
  ) {
    this.prompts = new Prompts(watcher)
    this.supply(settings.project?.files)
    watcher.handle.instance.actions.intercept(({ kind, name, args }, operation) => {
      if (kind === "input" || /^(step|llm|fs|call)\b/.test(name)) this.supply(args)
      return operation
    })
  }

  /** Takes over an instance for as long as the scope lasts, and checks its first screen. */
  static readonly open = Effect.fnUntraced(function* (
    settings: ExploreSettings,
    fresh: FreshInstance,
    hasty: boolean,
  ): Effect.fn.Return<StepRunner, WalkError, Scope.Scope> {
    const watcher = yield* Watcher.open(fresh, hasty)
    const first = Effect.catchTag(
      watcher.look,
      "WalkEnded",
      () => new ExploreError({ message: "The TUI hangs as it starts." }),
    )
    const runner = new StepRunner(settings, watcher, yield* first)
    yield* runner.linger(0)
    return runner
  })

  /** Takes a step, and gives whether it could be taken. */
  take(step: WalkStep): Effect.Effect<boolean, WalkError> {
    return Effect.suspend(() => {
      const { settings, watcher, seen, prompts } = this
      const work = this.halted ? undefined : workOf(step, { settings, watcher, seen, prompts })
      if (work === undefined) return Effect.succeed(false)
      prompts.before(step, seen)
      // As an action, it is in the trace.
      const checked = (_: WalkStep): Effect.Effect<void, WalkError> => this.checked(step, work)
      return Effect.as(watcher.handle.instance.actions.wrap("", { step: checked }).step(step), true)
    })
  }

  /** Waits until the screen has been still for a while, and checks it again. */
  linger(ms: number): Effect.Effect<void, WalkError> {
    return Effect.suspend(() => (this.halted ? Effect.void : this.checked({ do: "wait" }, Effect.void, ms)))
  }

  private supply(given: unknown): void {
    for (const text of debrisIn(JSON.stringify(given) ?? "")) this.supplied.add(text)
  }

  private note(fault: FailedCheck | undefined): void {
    if (fault === undefined || this.faults.some(({ key }) => key === fault.key)) return
    const ignored = this.settings.ignore?.some((each) => each === fault.check || fault.message.includes(each))
    if (!ignored) this.faults.push(fault)
  }

  private checked(
    step: WalkStep,
    work: Effect.Effect<unknown, StepError>,
    stillMs?: number,
  ): Effect.Effect<void, WalkError> {
    const { watcher } = this
    const all = work.pipe(
      Effect.andThen(watcher.rest(stillMs)),
      Effect.flatMap((still) => this.check(step, still)),
    )
    return Effect.catch(watcher.handle.guard(all), (error) =>
      Effect.map(this.explain(error, step), (fault) => {
        this.halted = true
        this.note(fault)
      }),
    )
  }

  private check(step: WalkStep, still: boolean): Effect.Effect<void, StepError | ExploreError> {
    return Effect.gen({ self: this }, function* () {
      const { watcher } = this
      const seen = (this.seen = yield* watcher.look)
      if (debugOverlay.test(seen.screen)) return yield* new WalkEnded({})
      const crash = crashShown(seen.texts)
      if (crash !== undefined) return yield* new WalkEnded({ fault: crash })
      const crashes = yield* watcher.answered(watcher.session.crashes)
      for (const words of crashes) this.note(named("crash", words, words))
      for (const error of seen.uncaught) this.note(named("error", error, `Nothing caught this in the TUI: ${error}`))
      // The toast of a view that crashed quotes its error, which often has such words.
      if (crashes.length > 0) return yield* new WalkEnded({})
      for (const fault of strayText(seen.screen, this.supplied)) this.note(fault)
      if (still) this.note(yield* checkRedraw(watcher, seen))
      const fault = yield* this.prompts.check(step, seen)
      if (fault !== undefined) return yield* new WalkEnded({ fault })
      for (const [name, property] of Object.entries(this.settings.properties ?? {}))
        if (yield* watcher.persisting(this.isBroken(name, property)))
          return yield* new WalkEnded({ fault: named("property", name, `The property "${name}" does not hold.`) })
    })
  }

  private isBroken(name: string, property: WalkProperty): Effect.Effect<true | undefined, StepError | ExploreError> {
    const { watcher } = this
    return Effect.flatMap(watcher.look, (seen) => {
      const tried = Effect.flatMap(
        Effect.try({ try: () => property({ ...watcher.driver, ...viewOf(seen) }), catch: (cause) => cause }),
        (result) => (Effect.isEffect(result) ? result : Effect.succeed(result)),
      )
      return Effect.matchEffect(tried, {
        onSuccess: (holds) =>
          typeof holds === "boolean"
            ? Effect.succeed(holds ? undefined : true)
            : new ExploreError({ message: `The property "${name}" must give a boolean, or an Effect of one.` }),
        onFailure: (cause) =>
          Effect.andThen(
            watcher.look,
            new ExploreError({ message: `The property "${name}" failed: ${messageOf(cause)}`, cause }),
          ),
      })
    })
  }

  /** The fault behind an error, if it is OpenCode's. Any other error is passed on. */
  private explain(error: StepError | ExploreError, step: WalkStep): Effect.Effect<FailedCheck | undefined, WalkError> {
    if (error instanceof WalkEnded) return Effect.succeed(error.fault)
    if (error instanceof TerminalExitedError) {
      const told = error.status.code === 0 && !isPassive(step) && step.do !== "prompt"
      const message = (error.summary ?? "").replace(' "main"', "")
      return Effect.succeed(told ? undefined : symptom("crash", message, message))
    }
    return Effect.matchEffect(this.watcher.handle.guard(Effect.sleep(exitNoticeMs)), {
      onSuccess: () => Effect.fail(error),
      onFailure: (failure) => {
        const [message = ""] = failure.message.split(/(?<=\.)\s/)
        return message.startsWith("The OpenCode server ended")
          ? Effect.succeed(symptom("crash", message, message))
          : Effect.fail(failure)
      },
    })
  }
}
