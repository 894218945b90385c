import { shapeOf, type WalkStep } from "./step.ts"

/** A step that was taken, with what hints at whether a bug needs it. */
export interface TakenStep {
  readonly step: WalkStep
  /** Where it was taken. */
  readonly place: string
  readonly atPrompt: boolean
  /** Whether the screen changed. */
  readonly changed: boolean
  /** Whether it ran a plugin's command, or was taken in what such a command opened. */
  readonly inPlugin: boolean
}

/** A step, with a guess at the chance that a bug needs it. */
export interface RankedStep {
  readonly step: WalkStep
  readonly chance: number
}

const isTurn = ({ step }: TakenStep): boolean => step.do === "stream" || step.do === "tool"

/** The part before the dot, which the commands of one feature tend to share. */
const familyOf = ({ step }: TakenStep): string | undefined =>
  step.do === "command" ? step.id.replace(/[.:/][^.:/]*$/, "") : undefined

/** Guesses how likely it is that the fault after the last of some steps needs each of them. */
export function rankSteps(trail: ReadonlyArray<TakenStep>): Array<RankedStep> {
  const last = (fits: (taken: TakenStep) => boolean): number => trail.findLastIndex(fits)
  const departure = last(({ atPrompt }) => atPrompt)
  const prompt = last(({ step }) => step.do === "prompt")
  const resize = last(({ step }) => step.do === "resize")
  const pluginCommand = last(({ inPlugin, step }) => inPlugin && step.do === "command")
  const outing = trail.slice(Math.max(departure, 0))
  const shapes = new Set(outing.flatMap(({ step }) => (step.do === "command" ? shapeOf(step) : [])))
  const families = new Set(outing.flatMap((taken) => familyOf(taken) ?? []))
  let related = false
  return trail.map((taken, at) => {
    const { step, inPlugin, changed, atPrompt } = taken
    if (atPrompt) related = shapes.has(shapeOf(step))
    const setsScene = at === prompt || at === resize || at === pluginCommand || (at > prompt && isTurn(taken))
    const chance =
      at === trail.length - 1 || at === departure
        ? 0.9
        : at > departure
          ? 0.4
          : setsScene || (related && step.do === "command")
            ? 0.3
            : inPlugin || related || families.has(familyOf(taken) ?? "") || at >= trail.length - 5
              ? 0.1
              : changed
                ? 0.03
                : 0.01
    return { step, chance }
  })
}
