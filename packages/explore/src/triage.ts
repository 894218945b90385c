import type { FailedCheck } from "./failed-check.ts"
import type { ExploreFinding } from "./report.ts"
import { shapeOf, type WalkStep } from "./step.ts"
import type { Sighting } from "./random-walk.ts"

/** A sighting, and what came of looking into it. */
export interface TriageEntry extends Sighting {
  /** Undefined while it is open, and null if replays did not confirm it or it was a duplicate. */
  finding?: ExploreFinding | null
}

/** A finding with more steps than this may have come a long way round, so a later sighting gets a try too. */
const shortEnough = 4

/** How many sightings of one key are looked into, if it tells bugs apart and if it does not. */
const mostEntries = { telling: 3, other: 12 }

/** Whether some steps are among others, in order, and both end alike. */
export function isWithin(few: ReadonlyArray<WalkStep>, many: ReadonlyArray<WalkStep>): boolean {
  const [wanted, given] = [few.map(shapeOf), many.map(shapeOf)]
  const found = given.reduce((count, shape) => count + Number(shape === wanted[count]), 0)
  return found === wanted.length && (few.length === 0 || wanted.at(-1) === given.at(-1))
}

/** Whether two shrunk lists of steps end alike, and one has all of the other's in any order. */
function isSameWay(one: ReadonlyArray<WalkStep>, other: ReadonlyArray<WalkStep>): boolean {
  const sorted = (steps: ReadonlyArray<WalkStep>): Array<WalkStep> => [
    ...steps.slice(0, -1).toSorted((a, b) => shapeOf(a).localeCompare(shapeOf(b))),
    ...steps.slice(-1),
  ]
  return isWithin(sorted(one), sorted(other)) || isWithin(sorted(other), sorted(one))
}

/** Whether a fault's words are the end of another's, as when a narrow terminal wraps a message. */
const isCutFrom = (part: FailedCheck, whole: FailedCheck): boolean =>
  part.check === whole.check && whole.key.endsWith(part.key.slice(`${part.check}: `.length))

const lastOf = ({ trail }: Sighting): string => {
  const last = trail.at(-1)
  return last === undefined ? "" : `${last.place} ${shapeOf(last.step)}`
}

/** The sightings of an exploration. It picks those that may be new bugs, and merges those that turn out not to be. */
export class Triage {
  readonly all: Array<TriageEntry> = []
  private readonly waiting: Array<Sighting> = []

  add(sighting: Sighting): void {
    this.waiting.push(sighting)
  }

  /** Whether any sighting is still to be looked into, or is being. */
  get isBusy(): boolean {
    return this.waiting.length > 0 || this.all.some(({ finding }) => finding === undefined)
  }

  get findings(): Array<ExploreFinding> {
    return this.all.flatMap(({ finding }) => finding ?? [])
  }

  /** Opens the next entry. Of one key there is one at a time, since its result may explain the others. */
  open(): TriageEntry | undefined {
    const shortestFirst = this.waiting.toSorted((a, b) => a.trail.length - b.trail.length)
    for (const sighting of shortestFirst) {
      const others = this.alike(sighting)
      if (others.some(({ finding }) => finding === undefined)) continue
      this.waiting.splice(this.waiting.indexOf(sighting), 1)
      if (this.isNews(sighting, others)) return this.all[this.all.push({ ...sighting }) - 1]
    }
    return undefined
  }

  /** The earlier entry of the same bug, now that a later one has been shrunk to these steps. */
  duplicateOf(later: TriageEntry, steps: ReadonlyArray<WalkStep>): TriageEntry | undefined {
    const alike = this.alike(later)
    return this.all.find((entry) => {
      if (!entry.finding) return false
      if (alike.includes(entry)) return later.fault.telling || isSameWay(entry.finding.steps, steps)
      const related = isCutFrom(entry.fault, later.fault) || isCutFrom(later.fault, entry.fault)
      return related && isSameWay(entry.finding.steps, steps)
    })
  }

  /** A fault of each key that has no finding. */
  get unconfirmed(): Array<FailedCheck> {
    const triage = this.all.filter((each) => !this.alike(each).some(({ finding }) => finding))
    return [...new Map(triage.map(({ fault }) => [fault.key, fault])).values()]
  }

  private alike({ fault }: Sighting): Array<TriageEntry> {
    // What blocks the way back can outlast its dialog, and then shows under any other.
    const isBlocked = fault.check === "blocked"
    return this.all.filter((each) => each.fault.key === fault.key || (isBlocked && each.fault.check === "blocked"))
  }

  private isNews(sighting: Sighting, others: ReadonlyArray<TriageEntry>): boolean {
    const { telling } = sighting.fault
    if (others.length >= mostEntries[telling ? "telling" : "other"]) return false
    const steps = sighting.trail.map(({ step }) => step)
    const explained = others.some(
      ({ finding }) => finding && (isWithin(finding.steps, steps) || (telling && finding.steps.length <= shortEnough)),
    )
    return !explained && others.filter((other) => lastOf(other) === lastOf(sighting)).length < 2
  }
}
