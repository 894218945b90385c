import type { Program } from "@drive/opencode"
import * as Effect from "effect/Effect"
import type { Atlas, Visit } from "./atlas.ts"
import { type Choice, choose, type Progress, whereOf } from "./choose.ts"
import type { Exploration } from "./exploration.ts"
import type { Fault } from "./fault.ts"
import type { BuiltIns } from "./moves.ts"
import type { Dice } from "./random.ts"
import { isAtPrompt, isPromptPlace, placeOf } from "./scene.ts"
import type { Step } from "./step.ts"
import type { Footprint } from "./suspicion.ts"
import { openVenue } from "./venue.ts"
import { Walker } from "./walker.ts"

/** A longer walk spreads the cost of a start, and a shorter one is quicker to shrink. */
const stepsInWalk = 120

/** A fault as one walk came upon it. */
export interface Sighting {
  readonly fault: Fault
  /** The steps up to it. */
  readonly trail: ReadonlyArray<Footprint>
}

/** What a walk goes by, and whom it tells. */
export interface WalkPlan {
  readonly exploration: Exploration
  readonly program: Program
  readonly builtIns: BuiltIns
  readonly dice: Dice
  /** Its own copy of what earlier walks have learnt. */
  readonly atlas: Atlas
  /** Where it puts what it learns. */
  readonly visits: Array<Visit>
  readonly isTimeUp: () => boolean
  readonly onStep: (step: Step, screen: string) => void
  readonly onSighting: (sighting: Sighting) => void
}

/** The commands, keys and tools of OpenCode with no plugin: at home, in a running turn and after it. */
export const findBuiltIns = Effect.fnUntraced(function* (program: Program) {
  const walker = yield* Walker.open({}, yield* openVenue({}, program), true)
  const names = new Set<string>()
  const steps: ReadonlyArray<Step> = [
    { do: "wait" },
    { do: "prompt", text: "Hello", reply: [{ type: "gate", name: "stall" }] },
    { do: "type", text: "x" },
    { do: "stream", reply: [{ type: "text", text: "Hi" }] },
  ]
  for (const step of steps) {
    yield* walker.take(step)
    const { commands, keys, tools } = walker.scene
    for (const name of [...commands.map(({ id }) => id), ...keys, ...tools.keys()]) names.add(name)
  }
  return names
}, Effect.scoped)

/** Takes one walk from a fresh start. It ends on the way back to the prompt, and with a prompt sent from there. */
export const walk = Effect.fnUntraced(function* (plan: WalkPlan) {
  const { exploration, program, builtIns, dice, atlas, visits } = plan
  const walker = yield* Walker.open(exploration, yield* openVenue(exploration, program), true)
  const trail: Array<Footprint> = []
  let reported = 0
  const report = (): void => {
    for (const fault of walker.faults.slice(reported)) plan.onSighting({ fault, trail: [...trail] })
    reported = walker.faults.length
  }
  const ending: ReadonlyArray<Step> = [{ do: "back" }, { do: "prompt", text: `Q${stepsInWalk} Hello` }]
  let progress: Progress = { dice, atlas, last: undefined, changed: false, inPlugin: false }
  report()
  for (let number = 1; number <= stepsInWalk && !walker.halted && !plan.isTimeUp(); number++) {
    const { scene } = walker
    const fixed = ending[number - 1 - stepsInWalk + ending.length]
    const choice: Choice = fixed
      ? { name: fixed.do, kind: fixed.do, step: fixed }
      : choose({ scene, exploration, builtIns, number, dice: dice.for(number) }, progress)
    const { name: move, kind, step } = choice
    if (!(yield* walker.take(step))) continue
    const { screen } = walker.scene
    const [changed, atPrompt, fatal] = [screen !== scene.screen, isAtPrompt(scene), walker.halted]
    const visit = { ...whereOf(scene, progress.last), move, kind, to: placeOf(walker.scene), screen, changed, fatal }
    // With no way back, the step to avoid is the one that led away.
    const departure = fatal && step.do === "back" ? visits.findLast(({ place }) => isPromptPlace(place)) : undefined
    if (departure !== undefined) departure.fatal = true
    const inPlugin = kind === "plugin" || (progress.inPlugin && !atPrompt)
    progress = { dice, atlas, last: choice, changed, inPlugin }
    trail.push({ step, place: visit.place, atPrompt, changed, inPlugin })
    visits.push(visit)
    atlas.add(visit)
    plan.onStep(step, screen)
    report()
  }
}, Effect.scoped)
