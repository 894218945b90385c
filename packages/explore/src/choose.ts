import type { Atlas, Where } from "./atlas.ts"
import { kindsOf, type Move, type MoveKind, type Situation } from "./moves.ts"
import type { Dice } from "./random.ts"
import { circumstancesOf, isPromptPlace, placeOf, type Scene } from "./scene.ts"

/** A move, and the name of its kind. */
export type Choice = Pick<Move, "name" | "step"> & { readonly kind: string }

/** Where a walk has come to. */
export interface Progress {
  /** The dice of the whole walk. */
  readonly dice: Dice
  readonly atlas: Atlas
  readonly last: Choice | undefined
  /** Whether its last step changed the screen. */
  readonly changed: boolean
  /** Whether a plugin's command led away from the prompt. */
  readonly inPlugin: boolean
}

/** Where a walk is, for the atlas. */
export const whereOf = (scene: Scene, last: Choice | undefined): Where => ({
  place: placeOf(scene),
  turn: scene.turn,
  circumstances: circumstancesOf(scene),
  after: last?.name ?? "",
})

/**
 * Each walk leans to some kinds of move, and to a few of the plugins' commands. Walks that all did a little of
 * everything would seldom do the same few things several times, which many bugs need.
 */
const leaning = (dice: Dice, name: string): number => dice.for("leaning").pick(name, [0.25, 1, 1, 2.5])

const goBack: Choice = { name: "back ", kind: "back", step: { do: "back" } }
const enter: Choice = { name: "press enter", kind: "key", step: { do: "press", key: "enter" } }

/** What a person would do next, if anything suggests itself, and how likely that is. */
function followUp(scene: Scene, { last, changed, inPlugin }: Progress): readonly [Choice, number] | undefined {
  if (last === undefined || isPromptPlace(placeOf(scene))) return undefined
  // Text that was entered is confirmed.
  if (last.kind === "text" && scene.editor?.text) return [enter, inPlugin ? 0.75 : 0.4]
  // A cursor is moved to the end of its list, or to something that is then picked.
  if (!/^press (down|up|left|right|tab)$/.test(last.name)) return undefined
  return changed ? [last, inPlugin ? 0.7 : 0.5] : [enter, 0.3]
}

/** The next move of a walk. */
export function choose(situation: Situation, progress: Progress): Choice {
  const { dice, atlas, last, inPlugin } = progress
  const [next, chance = 0] = followUp(situation.scene, progress) ?? []
  if (next !== undefined && situation.dice.fraction("follow up") < chance) return next

  const where = whereOf(situation.scene, last)
  const atPrompt = isPromptPlace(where.place)
  // A place of OpenCode's that is well known is left sooner.
  const boredom = atPrompt ? 1 : inPlugin ? 0.6 : 1 + Math.log2(1 + atlas.stepsIn(where.place) / 15)
  const weighKind = ({ name, weight }: MoveKind): number => {
    if (name === "back") return weight * boredom
    // A plugin's commands share its state, so they are worth running in a row.
    const streak = name === "plugin" && last?.kind === name ? 2 : 1
    return weight * streak * leaning(dice, name) * atlas.safety(where, name)
  }
  /** A move is drawn to a place where little has been tried, and away from leaving a plugin's. */
  const pull = (move: string, isPlugin: boolean): number => {
    const to = atlas.leadsTo(where, move)
    if (to === where.place) return 1
    if (to !== undefined && isPromptPlace(to)) return inPlugin && !atPrompt ? 0.4 : 1
    const tried = to === undefined ? 0 : atlas.stepsIn(to)
    return 1 + (isPlugin ? 3 / (1 + tried / 100) : 2 / (1 + tried / 15))
  }
  for (let kinds = kindsOf(situation); ;) {
    const kind = situation.dice.for("kind").draw(kinds, weighKind)
    if (kind === undefined) return goBack
    const isPlugin = kind.name === "plugin"
    const chosen = situation.dice.for("move").draw(kind.moves(), ({ name, weight }) => {
      const favour = isPlugin ? leaning(dice, name) ** 2 * (name === last?.name ? 3 : 1) : 1
      return weight * favour * pull(name, isPlugin) * atlas.promise(where, name, isPlugin)
    })
    if (chosen !== undefined) return { name: chosen.name, step: chosen.step, kind: kind.name }
    kinds = kinds.filter((other) => other !== kind)
  }
}
