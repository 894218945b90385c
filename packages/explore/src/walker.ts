import { TerminalExitedError } from "@drive/terminal"
import { messageOf } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { Prompts } from "./checks/prompts.ts"
import { checkRedraw } from "./checks/redraw.ts"
import { debrisIn, strayText } from "./checks/text.ts"
import { ExploreError } from "./errors.ts"
import type { Exploration, Property } from "./exploration.ts"
import { type Fault, Halt, named, symptom } from "./fault.ts"
import { workOf } from "./perform.ts"
import { type Scene, viewOf } from "./scene.ts"
import { Stage, type StageOptions, type StepError } from "./stage.ts"
import { isPassive, type Step } from "./step.ts"

type WalkError = Exclude<StepError, Halt> | ExploreError

/** How to open a walker. */
export interface WalkerOptions extends StageOptions {
  /** How long a screen must have been still before it is checked, if that is longer than usual. */
  readonly stillMs?: number | undefined
}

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
    private readonly options: WalkerOptions,
    readonly stage: Stage,
    public scene: Scene,
  ) {
    this.prompts = new Prompts(stage)
    const supply = (given: unknown): void =>
      debrisIn(JSON.stringify(given) ?? "").forEach((text) => this.supplied.add(text))
    supply(exploration.project?.files)
    stage.handle.instance.actions.intercept(({ kind, name, args }, operation) => {
      if (kind === "input" || /^(llm|fs|call)\./.test(name)) supply(args)
      return operation
    })
    this.supply = supply
  }

  private readonly supply: (given: unknown) => void

  /** Starts OpenCode for as long as the scope lasts, and checks its first screen. */
  static readonly open = Effect.fnUntraced(function* (
    exploration: Exploration,
    options: WalkerOptions,
  ): Effect.fn.Return<Walker, unknown, Scope.Scope> {
    const stage = yield* Stage.open(exploration, options)
    const first = Effect.catchTag(
      stage.look,
      "Halt",
      () => new ExploreError({ message: "The TUI hangs as it starts." }),
    )
    const walker = new Walker(exploration, options, stage, yield* first)
    yield* walker.linger(0)
    return walker
  })

  /** Takes a step, and gives whether it could be taken. */
  take(step: Step): Effect.Effect<boolean, WalkError> {
    return Effect.suspend(() => {
      const { exploration, stage, scene, prompts } = this
      const work = this.halted ? undefined : workOf(step, { exploration, stage, scene, prompts })
      if (work === undefined) return Effect.succeed(false)
      this.supply(step)
      prompts.before(step, scene)
      return Effect.as(this.checked(step, work, this.options.stillMs), true)
    })
  }

  /** Waits until the screen has been still for a while, and checks it again. */
  linger(ms: number): Effect.Effect<void, WalkError> {
    return Effect.suspend(() => (this.halted ? Effect.void : this.checked({ do: "wait" }, Effect.void, ms)))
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
      const crashAt = scene.texts.findIndex((text) => /^opencode crashed$/i.test(text))
      if (crashAt >= 0) {
        const why = scene.texts.slice(crashAt + 1).find((text) => !/^An unexpected error|^ ?Error ?$/.test(text))
        return yield* new Halt({ fault: named("crash", why ?? "", `The TUI crashed: ${why?.split("\n")[0]}`) })
      }
      const crashes = yield* stage.answered(stage.session.crashes)
      for (const crash of crashes) this.note(named("crash", crash, crash))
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
        return failure._tag === "OpenCodeError"
          ? Effect.succeed(symptom("crash", message, message))
          : Effect.fail(failure)
      },
    })
  }
}
