import type { ReviewEntries, Side, SiteSet } from "@drive/capture/browser"
import { decodeFrame, type Frame } from "@drive/frame"
import { entries, write } from "./entries.ts"
import { setSteps, type FlowStep } from "./steps.ts"

/** A cell of a screen, from zero. */
export interface Spot {
  readonly x: number
  readonly y: number
}

/** What a reviewer says about a screen, or about one of its cells. */
export interface StoredNote extends Partial<Spot> {
  /** Starts with the time of writing, and so sorts in that order. */
  readonly id: string
  readonly address: string
  /** The id of the set whose screen it is on, and of any that this was compared with. */
  readonly set: string
  readonly other?: string | undefined
  readonly text: string
  /** Names the screen as it was then. Notes of the first release lack it. */
  readonly screen?: string | undefined
}

/** A note as a view shows it. */
export interface Note extends StoredNote {
  /** Which screen of a comparison it is on. */
  readonly side: Side | undefined
  /** `unknown` is for a note of the first release whose set has been captured again. */
  readonly age: "current" | "outdated" | "unknown"
}

/** The sets of a view: one, or the two of a comparison. */
export interface ShownSets {
  readonly before?: SiteSet | undefined
  readonly after: SiteSet
}

const noteKey = ({ id }: StoredNote): string => `note:${id}`
const screenKey = ({ screen }: StoredNote): string => `screen:${screen}`

/** A failure's last screen has no hash, but its file is named after its content. */
const screenOf = (step: FlowStep | undefined): string | undefined => step?.hash ?? step?.picture?.frame

const stepIn = (set: SiteSet, address: string): FlowStep | undefined =>
  setSteps(set).find((step) => step.address === address)

function isNote(value: unknown): value is StoredNote {
  const { id, address, set, text, x, y } = Object(value) as StoredNote
  const isPlace = (x === undefined && y === undefined) || [x, y].every(Number.isInteger)
  return isPlace && [id, address, set, text].every((each) => typeof each === "string")
}

const storedNotes = (review: ReviewEntries): Array<StoredNote> =>
  Object.entries(review).flatMap(([key, value]) => (isNote(value) && key === noteKey(value) ? [value] : []))

function ageOf(note: StoredNote, set: SiteSet): Note["age"] {
  const now = screenOf(stepIn(set, note.address))
  if (now === undefined || now !== (note.screen ?? now)) return "outdated"
  return note.screen === undefined && Date.parse(set.capturedAt) > Number.parseInt(note.id) ? "unknown" : "current"
}

/** The notes of a set or a comparison, oldest first. Swapping the sides keeps each note on its own screen. */
export const notesOf = (review: ReviewEntries, { before, after }: ShownSets): Array<Note> =>
  storedNotes(review)
    .flatMap((note): Array<Note> => {
      const [own, other] = note.set === after.id ? [after, before] : [before, after]
      if (own?.id !== note.set || (other && (note.other ?? other.id) !== other.id)) return []
      return [{ ...note, side: before && (own === after ? "after" : "before"), age: ageOf(note, own) }]
    })
    .toSorted((a, b) => a.id.localeCompare(b.id))

/** `notesOf` the reader's review, as it changes. */
export const useNotes = (sets: ShownSets): Array<Note> => notesOf(entries.use(), sets)

/** A note with no text yet, on one side's screen of a state. */
export function draftNote(sets: ShownSets, side: Side, address: string, spot?: Spot): Note {
  const [own = sets.after, other] = side === "after" ? [sets.after, sets.before] : [sets.before, sets.after]
  const id = `${Date.now()}-${crypto.getRandomValues(new Uint32Array(1)).join()}`
  const screen = screenOf(stepIn(own, address))
  return { ...spot, id, address, set: own.id, other: other?.id, text: "", screen, side: other && side, age: "current" }
}

/** Keeps a note, new or changed. A new one comes with its frame, which the site will lack after the next capture. */
export function saveNote({ side: _, age: __, ...note }: Note, frame?: Frame): void {
  const isKept = frame === undefined || screenKey(note) in entries.get()
  write({ [noteKey(note)]: note, ...(isKept ? {} : { [screenKey(note)]: frame }) })
}

/** Forgets a note, and its screen unless another note is on that. */
export function deleteNote(note: StoredNote): void {
  const isShared = storedNotes(entries.get()).some(({ id, screen }) => screen === note.screen && id !== note.id)
  write({ [noteKey(note)]: null, ...(isShared ? {} : { [screenKey(note)]: null }) })
}

/** The keys of the entries that make up a note. */
export const keysOfNote = (note: StoredNote): ReadonlyArray<string> => [noteKey(note), screenKey(note)]

/** The screen that a note was written on, if that was kept. */
export function writtenOn(review: ReviewEntries, note: StoredNote): Frame | undefined {
  try {
    return decodeFrame(review[screenKey(note)])
  } catch {
    return undefined
  }
}

/** Where a note is, with cells counted from one as people do. */
export const describePlace = ({ side, x, y }: Partial<Spot> & Pick<Note, "side">): string =>
  [side, x === undefined || y === undefined ? "whole screen" : `row ${y + 1}, column ${x + 1}`]
    .filter(Boolean)
    .join(", ")

/** The warning on a note that is not known to be current. */
export const ageWarnings = { current: undefined, outdated: "outdated", unknown: "may be outdated" } as const
