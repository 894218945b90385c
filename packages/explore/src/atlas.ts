import { withoutNumbers } from "./fault.ts"

/** One step as a walk remembers it. */
export interface Visit {
  readonly move: string
  /** The move before it. */
  readonly after: string
  readonly place: string
  readonly circumstances: string
  /** The screen that it led to. */
  readonly screen: string
  /** Whether the screen changed. */
  readonly changed: boolean
  /** Whether the walk ended because of it. */
  fatal: boolean
}

/** Where a move might be taken. */
export type Where = Pick<Visit, "move" | "after" | "place" | "circumstances">

interface Tally {
  readonly tries: number
  /** How many showed words that no screen had before. */
  readonly news: number
  readonly changes: number
  readonly fatal: number
}

const none: Tally = { tries: 0, news: 0, changes: 0, fatal: 0 }

const phrasesOf = (screen: string): Array<string> => withoutNumbers(screen).match(/\p{L}+(?: \p{L}+)?/gu) ?? []

const tallyNames = ({ move, after, place, circumstances }: Where) =>
  [`${place}|${move}`, `${place}|${circumstances}|${move}`, `${after}>${move}`] as const

/** What walks have tried, and what came of it. */
export class Atlas {
  constructor(
    private readonly tallies = new Map<string, Tally>(),
    private readonly phrases = new Set<string>(),
  ) {}

  copy(): Atlas {
    return new Atlas(new Map(this.tallies), new Set(this.phrases))
  }

  add(visit: Visit): void {
    const known = this.phrases.size
    for (const phrase of phrasesOf(visit.screen)) this.phrases.add(phrase)
    const isNews = this.phrases.size > known
    for (const name of [...tallyNames(visit), visit.place]) {
      const { tries, news, changes, fatal } = this.tallies.get(name) ?? none
      this.tallies.set(name, {
        tries: tries + 1,
        news: news + Number(isNews),
        changes: changes + Number(visit.changed),
        fatal: fatal + Number(visit.fatal),
      })
    }
  }

  /** How many steps have been taken in a place. */
  stepsIn(place: string): number {
    return this.tallies.get(place)?.tries ?? 0
  }

  /**
   * How much a move is worth trying. That is more where it is untried or has shown something new, and less where it
   * has ended walks or, unless it is `quiet` by nature, done nothing.
   */
  promise(where: Where, quiet: boolean): number {
    const [here = none, now = none, next = none] = tallyNames(where).map((name) => this.tallies.get(name))
    const news = 0.25 + (here.news + 0.75) / (here.tries + 1)
    const effect = quiet ? 1 : 0.1 + (here.changes + 1) / (here.tries + 1)
    const safety = Math.min(...[here, now].map(({ fatal, tries }) => 1 - fatal / (tries + 0.25))) ** 2
    return (news * effect * safety) / ((1 + here.tries) ** 0.25 * (1 + now.tries) ** 0.5 * (1 + next.tries) ** 0.25)
  }
}
