// A reviewer's verdicts, and the file that carries them with the notes. The site runs this too.
import { isChange, type StatePair } from "./compare.ts"
import { plural } from "./wording.ts"

/** The `format` of a review file. */
export const reviewFormat = "opencode-drive-review-v1"

/** Where a folder of sets keeps its review, and where its server offers that. */
export const reviewName = "drive-review.json"

/** Verdicts, notes and the screens that notes were written on, one to a key, so that two writers never clash. */
export type ReviewEntries = Readonly<Record<string, unknown>>

/** The text of a review file. An entry that is null has been deleted. */
export const serializeReview = (entries: ReviewEntries): string =>
  `${JSON.stringify({ format: reviewFormat, entries })}\n`

/** The entries of a parsed review file. Throws if it is none. */
export function decodeReview(data: unknown): ReviewEntries {
  const { format, entries } = Object(data) as { readonly format?: unknown; readonly entries?: unknown }
  if (format === reviewFormat && typeof entries === "object" && entries !== null) return entries as ReviewEntries
  throw new Error(`it is not a review, whose format is "${reviewFormat}".`)
}

/** Some entries after changes, in which null deletes. */
export const applyEntries = (entries: ReviewEntries, changes: ReviewEntries): ReviewEntries =>
  Object.fromEntries(Object.entries({ ...entries, ...changes }).filter(([, value]) => value !== null))

/** What a reviewer says of a change. */
export type Verdict = "accepted" | "rejected"

/** What is stored for a state. */
interface Judgement {
  /** On the whole state: rejected if any cause is, and accepted once all are. */
  readonly verdict?: Verdict | undefined
  /** On each cause, by its id, when the state was judged through groups. */
  readonly causes?: Readonly<Record<string, Verdict | undefined>> | undefined
}

/** A verdict is on two screens, whatever sets they are in. So it holds until one of them changes. */
export function verdictKey({ address, before, after }: StatePair): string {
  const cursors =
    before?.cursor && after?.cursor && before.cursor !== after.cursor ? `:${before.cursor}:${after.cursor}` : ""
  return `verdict:${address}:${before?.hash ?? ""}:${after?.hash ?? ""}${cursors}`
}

const known = (value: unknown): Verdict | undefined =>
  value === "accepted" || value === "rejected" ? value : undefined

const judgementOf = (entries: ReviewEntries, pair: StatePair): Judgement =>
  Object(entries[verdictKey(pair)]) as Judgement

/** The verdict on a state, or on one of its causes. */
export function verdictOf(entries: ReviewEntries, pair: StatePair, cause?: string): Verdict | undefined {
  const { verdict, causes } = judgementOf(entries, pair)
  return isChange(pair) ? known(cause === undefined || !causes ? verdict : causes[cause]) : undefined
}

/** The verdict on a whole, from those on its parts. */
export const jointVerdict = (parts: ReadonlyArray<Verdict | undefined>): Verdict | undefined =>
  parts.includes("rejected") ? "rejected" : parts.includes(undefined) ? undefined : parts[0]

/** The entry that gives a whole state a verdict, or takes it back. */
export const judgeState = (pair: StatePair, verdict: Verdict | undefined): ReviewEntries => ({
  [verdictKey(pair)]: verdict === undefined ? null : ({ verdict } satisfies Judgement),
})

/** The entry that gives `some` of `all` the causes of a state a verdict. Its other causes keep theirs. */
export function judgeCauses(
  entries: ReviewEntries,
  pair: StatePair,
  { some, all }: Readonly<Record<"some" | "all", ReadonlyArray<string>>>,
  verdict: Verdict | undefined,
): ReviewEntries {
  const causes = Object.fromEntries(all.map((id) => [id, some.includes(id) ? verdict : verdictOf(entries, pair, id)]))
  const verdicts = Object.values(causes)
  if (verdicts.every((each) => each === verdict)) return judgeState(pair, verdict)
  return { [verdictKey(pair)]: { verdict: jointVerdict(verdicts), causes } satisfies Judgement }
}

/** The addresses of the changes in a comparison, by their verdicts. */
export type ReviewProgress = Readonly<Record<Verdict | "open", ReadonlyArray<string>>>

/** How far the review of some states has come. */
export function progressOf(entries: ReviewEntries, pairs: ReadonlyArray<StatePair>): ReviewProgress {
  const having = (verdict: Verdict | undefined): ReadonlyArray<string> =>
    pairs.filter((pair) => isChange(pair) && verdictOf(entries, pair) === verdict).map(({ address }) => address)
  return { accepted: having("accepted"), rejected: having("rejected"), open: having(undefined) }
}

/** Whether any change has a verdict. */
export const hasBegun = ({ accepted, rejected }: ReviewProgress): boolean => accepted.length + rejected.length > 0

/** Progress as a sentence. */
export function describeProgress({ accepted, rejected, open }: ReviewProgress): string {
  const done = accepted.length + rejected.length
  return `${done} of ${plural(done + open.length, "change")} reviewed: ${accepted.length} accepted, ${rejected.length} rejected.`
}
