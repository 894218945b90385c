/** Where and when a move is taken. */
export interface Where {
  readonly place: string
  /** What a turn waits for. */
  readonly turn: string
  readonly circumstances: string
  /** The move before. */
  readonly after: string
}

/** One step as a walk remembers it. */
export interface Visit extends Where {
  readonly move: string
  readonly kind: string
  /** The place that it led to. */
  readonly to: string
  /** The screen that it led to. */
  readonly screen: string
  /** Whether the screen changed. */
  readonly changed: boolean
  /** Whether the walk ended because of it. */
  fatal: boolean
}

interface Tally {
  readonly tries: number
  /** How many showed words that no screen had before. */
  readonly news: number
  readonly changes: number
  readonly fatal: number
  /** Where the last led. */
  readonly to?: string
}

const none: Tally = { tries: 0, news: 0, changes: 0, fatal: 0 }

/** Durations, ids and paths differ between runs, and must not change a seed's choices. They have no such words. */
const wordsOf = (screen: string): Array<string> =>
  screen.match(/(?<=^|[\s"/])[A-Z]?[a-z]{4,}(?=$|[\s"]|[.,:]\s)/gm) ?? []

/** A move is counted in its place, in those very circumstances, and after the move before it. */
const tallyNames = ({ after, place, circumstances }: Where, move: string): ReadonlyArray<string> => [
  `${place}|${move}`,
  `${place}|${circumstances}|${move}`,
  `${after}>${move}`,
]

const safetyOf = ({ fatal, tries }: Tally): number => (1 - fatal / (tries + 0.25)) ** 2

/** What walks have tried, and what came of it. */
export class Coverage {
  constructor(
    private readonly tallies = new Map<string, Tally>(),
    private readonly words = new Set<string>(),
  ) {}

  copy(): Coverage {
    return new Coverage(new Map(this.tallies), new Set(this.words))
  }

  add(visit: Visit): void {
    const known = this.words.size
    for (const word of wordsOf(visit.screen)) this.words.add(word)
    const isNews = this.words.size > known
    for (const name of [...tallyNames(visit, visit.move), visit.place, `${visit.kind} in ${visit.turn}`]) {
      const { tries, news, changes, fatal } = this.tally(name)
      this.tallies.set(name, {
        tries: tries + 1,
        news: news + Number(isNews),
        changes: changes + Number(visit.changed),
        fatal: fatal + Number(visit.fatal),
        to: visit.to,
      })
    }
  }

  /** How many steps have been taken in a place. */
  stepsIn(place: string): number {
    return this.tally(place).tries
  }

  /** The place that a move led to when it was last tried here. */
  leadsTo(where: Where, move: string): string | undefined {
    return this.tally(`${where.place}|${move}`).to
  }

  /** From 1 down, the more often a kind of move has ended walks at this point of a turn. */
  safety({ turn }: Where, kind: string): number {
    return Math.max(safetyOf(this.tally(`${kind} in ${turn}`)), 0.1)
  }

  /**
   * How much a move is worth trying. That is more where it is untried or has shown something new, and less where it
   * has ended walks or, unless it is `quiet` by nature, done nothing.
   */
  promise(where: Where, move: string, quiet: boolean): number {
    const [here = none, now = none, next = none] = tallyNames(where, move).map((name) => this.tally(name))
    const news = 0.25 + (here.news + 0.75) / (here.tries + 1)
    const effect = quiet ? 1 : 0.1 + (here.changes + 1) / (here.tries + 1)
    const wear = (1 + here.tries) ** 0.25 * (1 + now.tries) ** 0.5 * (1 + next.tries) ** 0.25
    return (news * effect * Math.min(safetyOf(here), safetyOf(now))) / wear
  }

  private tally(name: string): Tally {
    return this.tallies.get(name) ?? none
  }
}
