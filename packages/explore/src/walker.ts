import { TerminalExitedError } from "@drive/terminal"
import { messageOf } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { Prompts } from "./checks/prompts.ts"
import { checkRedraw } from "./checks/redraw.ts"
import { crashShown, debrisIn, strayText } from "./checks/text.ts"
import { ExploreError } from "./errors.ts"
import type { Exploration, Property } from "./exploration.ts"
import { type Fault, Halt, named, symptom } from "./fault.ts"
import { workOf } from "./perform.ts"
import { type Scene, viewOf } from "./scene.ts"
import { Stage, type StepError } from "./stage.ts"
import { isPassive, type Step } from "./step.ts"
import type { Venue } from "./venue.ts"

type WalkError = Exclude<StepError, Halt> | ExploreError

/** OpenTUI's console and its statistics lie over the TUI, and show logs and timings as they are. */
const debugOverlay = /Console \(Focused\)|Debug Information|\[Copy \(ctrl\+/

/** A server that dies breaks its connections before its exit is reported. */
const exitNoticeMs = 1000

/** Takes steps on an instance of its own, and makes every check after each. */
export class Walker {
  /** The faults so far, each once. */
  readonly faults: Array<Fault> = []
  /** Whether no further step can be taken. */
  halted = false
  private readonly prompts: Prompts
  /** What looks like debris, and was given to OpenCode. */
  private readonly supplied = new Set<string>()

  private constructor(
    private readonly exploration: Exploration,
    readonly stage: Stage,
    public scene: Scene,
  ) {
    this.prompts = new Prompts(stage)
    this.supply(exploration.project?.files)
    stage.handle.instance.actions.intercept(({ kind, name, args }, operation) => {
      if (kind === "input" || /^(step|llm|fs|call)\b/.test(name)) this.supply(args)
      return operation
    })
  }

  /** Takes over an instance for as long as the scope lasts, and checks its first screen. */
  static readonly open = Effect.fnUntraced(function* (
    exploration: Exploration,
    venue: Venue,
    hasty: boolean,
  ): Effect.fn.Return<Walker, WalkError, Scope.Scope> {
    const stage = yield* Stage.open(venue, hasty)
    const first = Effect.catchTag(
      stage.look,
      "Halt",
      () => new ExploreError({ message: "The TUI hangs as it starts." }),
    )
    const walker = new Walker(exploration, stage, yield* first)
    yield* walker.linger(0)
    return walker
  })

  /** Takes a step, and gives whether it could be taken. */
  take(step: Step): Effect.Effect<boolean, WalkError> {
    return Effect.suspend(() => {
      const { exploration, stage, scene, prompts } = this
      const work = this.halted ? undefined : workOf(step, { exploration, stage, scene, prompts })
      if (work === undefined) return Effect.succeed(false)
      prompts.before(step, scene)
      // As an action, it is in the trace.
      const checked = (_: Step): Effect.Effect<void, WalkError> => this.checked(step, work)
      return Effect.as(stage.handle.instance.actions.wrap("", { step: checked }).step(step), true)
    })
  }

  /** Waits until the screen has been still for a while, and checks it again. */
  linger(ms: number): Effect.Effect<void, WalkError> {
    return Effect.suspend(() => (this.halted ? Effect.void : this.checked({ do: "wait" }, Effect.void, ms)))
  }

  private supply(given: unknown): void {
    for (const text of debrisIn(JSON.stringify(given) ?? "")) this.supplied.add(text)
  }

  private note(fault: Fault | undefined): void {
    if (fault === undefined || this.faults.some(({ key }) => key === fault.key)) return
    const ignored = this.exploration.ignore?.some((each) => each === fault.check || fault.message.includes(each))
    if (!ignored) this.faults.push(fault)
  }

  private checked(
    step: Step,
    work: Effect.Effect<unknown, StepError>,
    stillMs?: number,
  ): Effect.Effect<void, WalkError> {
    const { stage } = this
    const all = work.pipe(
      Effect.andThen(stage.rest(stillMs)),
      Effect.flatMap((still) => this.check(step, still)),
    )
    return Effect.catch(stage.handle.guard(all), (error) =>
      Effect.map(this.explain(error, step), (fault) => {
        this.halted = true
        this.note(fault)
      }),
    )
  }

  private check(step: Step, still: boolean): Effect.Effect<void, StepError | ExploreError> {
    return Effect.gen({ self: this }, function* () {
      const { stage } = this
      const scene = (this.scene = yield* stage.look)
      if (debugOverlay.test(scene.screen)) return yield* new Halt({})
      const crash = crashShown(scene.texts)
      if (crash !== undefined) return yield* new Halt({ fault: crash })
      const crashes = yield* stage.answered(stage.session.crashes)
      for (const words of crashes) this.note(named("crash", words, words))
      for (const error of scene.uncaught) this.note(named("error", error, `Nothing caught this in the TUI: ${error}`))
      // The toast of a view that crashed quotes its error, which often has such words.
      if (crashes.length > 0) return yield* new Halt({})
      for (const fault of strayText(scene.screen, this.supplied)) this.note(fault)
      if (still) this.note(yield* checkRedraw(stage, scene))
      const fault = yield* this.prompts.check(step, scene)
      if (fault !== undefined) return yield* new Halt({ fault })
      for (const [name, property] of Object.entries(this.exploration.properties ?? {}))
        if (yield* stage.persisting(this.isBroken(name, property)))
          return yield* new Halt({ fault: named("property", name, `The property "${name}" does not hold.`) })
    })
  }

  private isBroken(name: string, property: Property): Effect.Effect<true | undefined, StepError | ExploreError> {
    const { stage } = this
    return Effect.flatMap(stage.look, (scene) => {
      const tried = Effect.flatMap(
        Effect.try({ try: () => property({ ...stage.driver, ...viewOf(scene) }), catch: (cause) => cause }),
        (result) => (Effect.isEffect(result) ? result : Effect.succeed(result)),
      )
      return Effect.matchEffect(tried, {
        onSuccess: (holds) =>
          typeof holds === "boolean"
            ? Effect.succeed(holds ? undefined : true)
            : new ExploreError({ message: `The property "${name}" must give a boolean, or an Effect of one.` }),
        onFailure: (cause) =>
          Effect.andThen(
            stage.look,
            new ExploreError({ message: `The property "${name}" failed: ${messageOf(cause)}`, cause }),
          ),
      })
    })
  }

  /** The fault behind an error, if it is OpenCode's. Any other error is passed on. */
  private explain(error: StepError | ExploreError, step: Step): Effect.Effect<Fault | undefined, WalkError> {
    if (error instanceof Halt) return Effect.succeed(error.fault)
    if (error instanceof TerminalExitedError) {
      const told = error.status.code === 0 && !isPassive(step) && step.do !== "prompt"
      const message = (error.summary ?? "").replace(' "main"', "")
      return Effect.succeed(told ? undefined : symptom("crash", message, message))
    }
    return Effect.matchEffect(this.stage.handle.guard(Effect.sleep(exitNoticeMs)), {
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
