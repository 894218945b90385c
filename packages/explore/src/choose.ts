import type { Atlas } from "./atlas.ts"
import { kindsOf, type Move, type MoveKind, type Situation } from "./moves.ts"
import type { Dice } from "./random.ts"
import { circumstancesOf, placeOf } from "./scene.ts"

/** Where a walk has come to. */
export interface Progress {
  /** The dice of the whole walk. */
  readonly dice: Dice
  readonly atlas: Atlas
  /** The name of its last move. */
  readonly after: string
  /** Whether a plugin's command led away from the prompt. */
  readonly inPlugin: boolean
}

/** A move, and the name of its kind. */
export type Choice = Move & { readonly kind: string }

/**
 * Each walk leans to some kinds of move, and to a few of the plugins' commands. Walks that all did a little of
 * everything would seldom do the same few things several times, which many bugs need.
 */
const leaning = (dice: Dice, name: string): number => dice.for("leaning").pick(name, [0.25, 1, 1, 2.5])

/** Counters and cursors go wrong when these are done again and again. */
const repeatable = /^press (down|up|left|right|tab|backspace)$/

/** The next move of a walk. */
export function choose(situation: Situation, { dice, atlas, after, inPlugin }: Progress): Choice {
  const { scene } = situation
  const where = { after, place: placeOf(scene), circumstances: circumstancesOf(scene) }
  // A place of OpenCode's that is well known is left sooner.
  const boredom = inPlugin ? 0.7 : 1 + Math.log2(1 + atlas.stepsIn(where.place) / 15)
  const weighKind = ({ name, weight }: MoveKind): number =>
    weight * (name === "back" ? (scene.editor?.kind === "prompt" ? 1 : boredom) : leaning(dice, name))
  for (let kinds = kindsOf(situation); ;) {
    const kind = situation.dice.for("kind").draw(kinds, weighKind)
    if (kind === undefined) return { name: "back", kind: "back", step: { do: "back" }, weight: 1 }
    const isPlugin = kind.name === "plugin"
    const chosen = situation.dice.for("move").draw(kind.moves(), ({ name, weight }) => {
      const again = name === after && (isPlugin || repeatable.test(name)) ? 5 : 1
      const favour = isPlugin ? leaning(dice, name) ** 2 : 1
      return weight * again * favour * atlas.promise({ ...where, move: name }, isPlugin || inPlugin)
    })
    if (chosen !== undefined) return { ...chosen, kind: kind.name }
    kinds = kinds.filter((other) => other !== kind)
  }
}
