import type { Coverage, Where } from "./coverage.ts"
import { kindsOf, type Move, type MoveKind, type MoveContext } from "./moves.ts"
import type { SeededRandom } from "./random.ts"
import { circumstancesOf, isPromptPlace, placeOf, type Observation } from "./observation.ts"

/** A move, and the name of its kind. */
export type Choice = Pick<Move, "name" | "step"> & { readonly kind: string }

/** Where a walk has come to. */
export interface WalkState {
  /** The random numbers of the whole walk. */
  readonly random: SeededRandom
  readonly coverage: Coverage
  readonly last: Choice | undefined
  /** Whether its last step changed the screen. */
  readonly changed: boolean
  /** Whether a plugin's command led away from the prompt. */
  readonly inPlugin: boolean
}

/** Where a walk is, as coverage counts it. */
export const whereOf = (seen: Observation, last: Choice | undefined): Where => ({
  place: placeOf(seen),
  turn: seen.turn,
  circumstances: circumstancesOf(seen),
  after: last?.name ?? "",
})

/**
 * Each walk leans to some kinds of move, and to a few of the plugins' commands. Walks that all did a little of
 * everything would seldom do the same few things several times, which many bugs need.
 */
const leaning = (random: SeededRandom, name: string): number => random.for("leaning").pick(name, [0.25, 1, 1, 2.5])

const goBack: Choice = { name: "back ", kind: "back", step: { do: "back" } }
const enter: Choice = { name: "press enter", kind: "key", step: { do: "press", key: "enter" } }

/** What a person would do next, if anything suggests itself, and how likely that is. */
function followUp(seen: Observation, { last, changed, inPlugin }: WalkState): readonly [Choice, number] | undefined {
  if (last === undefined || isPromptPlace(placeOf(seen))) return undefined
  // Text that was entered is confirmed.
  if (last.kind === "text" && seen.editor?.text) return [enter, inPlugin ? 0.75 : 0.4]
  // A cursor is moved to the end of its list, or to something that is then picked.
  if (!/^press (down|up|left|right|tab)$/.test(last.name)) return undefined
  return changed ? [last, inPlugin ? 0.7 : 0.5] : [enter, 0.3]
}

/** The next move of a walk. */
export function choose(context: MoveContext, progress: WalkState): Choice {
  const { random, coverage, last, inPlugin } = progress
  const [next, chance = 0] = followUp(context.seen, progress) ?? []
  if (next !== undefined && context.random.fraction("follow up") < chance) return next

  const where = whereOf(context.seen, last)
  const atPrompt = isPromptPlace(where.place)
  // A place of OpenCode's that is well known is left sooner.
  const boredom = atPrompt ? 1 : inPlugin ? 0.6 : 1 + Math.log2(1 + coverage.stepsIn(where.place) / 15)
  const weighKind = ({ name, weight }: MoveKind): number => {
    if (name === "back") return weight * boredom
    // A plugin's commands share its state, so they are worth running in a row.
    const streak = name === "plugin" && last?.kind === name ? 2 : 1
    return weight * streak * leaning(random, name) * coverage.safety(where, name)
  }
  /** A move is drawn to a place where little has been tried, and away from leaving a plugin's. */
  const pull = (move: string, isPlugin: boolean): number => {
    const to = coverage.leadsTo(where, move)
    if (to === where.place) return 1
    if (to !== undefined && isPromptPlace(to)) return inPlugin && !atPrompt ? 0.4 : 1
    const tried = to === undefined ? 0 : coverage.stepsIn(to)
    return 1 + (isPlugin ? 3 / (1 + tried / 100) : 2 / (1 + tried / 15))
  }
  for (let kinds = kindsOf(context); ;) {
    const kind = context.random.for("kind").draw(kinds, weighKind)
    if (kind === undefined) return goBack
    const isPlugin = kind.name === "plugin"
    const chosen = context.random.for("move").draw(kind.moves(), ({ name, weight }) => {
      const favour = isPlugin ? leaning(random, name) ** 2 * (name === last?.name ? 3 : 1) : 1
      return weight * favour * pull(name, isPlugin) * coverage.promise(where, name, isPlugin)
    })
    if (chosen !== undefined) return { name: chosen.name, step: chosen.step, kind: kind.name }
    kinds = kinds.filter((other) => other !== kind)
  }
}
