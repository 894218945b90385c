import type { Program } from "@drive/opencode"
import * as Effect from "effect/Effect"
import type { Coverage, Visit } from "./coverage.ts"
import { firstDifferentRow } from "./checks/redraw.ts"
import { type Choice, choose, type WalkState, whereOf } from "./choose.ts"
import type { ExploreSettings } from "./settings.ts"
import type { FailedCheck } from "./failed-check.ts"
import type { BuiltIns } from "./moves.ts"
import type { SeededRandom } from "./random.ts"
import { isAtPrompt, isPromptPlace, placeOf } from "./observation.ts"
import type { WalkStep } from "./step.ts"
import type { TakenStep } from "./step-ranking.ts"
import { startInstance } from "./fresh-instance.ts"
import { StepRunner } from "./step-runner.ts"

/** A longer walk spreads the cost of a start, and a shorter one is quicker to shrink. */
const stepsInWalk = 120

/** A fault as one walk came upon it. */
export interface Sighting {
  readonly fault: FailedCheck
  /** The steps up to it. */
  readonly trail: ReadonlyArray<TakenStep>
}

/** What a walk goes by, and whom it tells. */
export interface WalkPlan {
  readonly settings: ExploreSettings
  readonly program: Program
  readonly builtIns: BuiltIns
  readonly random: SeededRandom
  /** Its own copy of what earlier walks have learnt. */
  readonly coverage: Coverage
  /** Where it puts what it learns. */
  readonly visits: Array<Visit>
  readonly isTimeUp: () => boolean
  readonly onStep: (step: WalkStep, screen: string) => void
  readonly onSighting: (sighting: Sighting) => void
}

/** The commands, keys and tools of OpenCode with no plugin: at home, in a running turn and after it. */
export const findBuiltIns = Effect.fnUntraced(function* (program: Program) {
  const runner = yield* StepRunner.open({}, yield* startInstance({}, program), true)
  const names = new Set<string>()
  const steps: ReadonlyArray<WalkStep> = [
    { do: "wait" },
    { do: "prompt", text: "Hello", reply: [{ type: "gate", name: "stall" }] },
    { do: "type", text: "x" },
    { do: "stream", reply: [{ type: "text", text: "Hi" }] },
  ]
  for (const step of steps) {
    yield* runner.take(step)
    const { commands, keys, tools } = runner.seen
    for (const name of [...commands.map(({ id }) => id), ...keys, ...tools.keys()]) names.add(name)
  }
  return names
}, Effect.scoped)

/** Takes one walk from a fresh start. It ends on the way back to the prompt, and with a prompt sent from there. */
export const walk = Effect.fnUntraced(function* (plan: WalkPlan) {
  const { settings, program, builtIns, random, coverage, visits } = plan
  const runner = yield* StepRunner.open(settings, yield* startInstance(settings, program), true)
  const trail: Array<TakenStep> = []
  let reported = 0
  const report = (): void => {
    for (const fault of runner.faults.slice(reported)) plan.onSighting({ fault, trail: [...trail] })
    reported = runner.faults.length
  }
  const ending: ReadonlyArray<WalkStep> = [{ do: "back" }, { do: "prompt", text: `Q${stepsInWalk} Hello` }]
  let progress: WalkState = { random, coverage, last: undefined, changed: false, inPlugin: false }
  report()
  for (let number = 1; number <= stepsInWalk && !runner.halted && !plan.isTimeUp(); number++) {
    const { seen } = runner
    const fixed = ending[number - 1 - stepsInWalk + ending.length]
    const choice: Choice = fixed
      ? { name: fixed.do, kind: fixed.do, step: fixed }
      : choose({ seen, settings, builtIns, number, random: random.for(number) }, progress)
    const { name: move, kind, step } = choice
    if (!(yield* runner.take(step))) continue
    const { screen } = runner.seen
    // A cursor in a list may move by colour alone.
    const changed = screen !== seen.screen || firstDifferentRow(seen.frame, runner.seen.frame) !== undefined
    const [atPrompt, fatal] = [isAtPrompt(seen), runner.halted]
    const visit = { ...whereOf(seen, progress.last), move, kind, to: placeOf(runner.seen), screen, changed, fatal }
    // With no way back, the step to avoid is the one that led away.
    const departure = fatal && step.do === "back" ? visits.findLast(({ place }) => isPromptPlace(place)) : undefined
    if (departure !== undefined) departure.fatal = true
    const inPlugin = kind === "plugin" || (progress.inPlugin && !atPrompt)
    progress = { random, coverage, last: choice, changed, inPlugin }
    trail.push({ step, place: visit.place, atPrompt, changed, inPlugin })
    visits.push(visit)
    coverage.add(visit)
    plan.onStep(step, screen)
    report()
  }
}, Effect.scoped)
