import { join } from "node:path"
import { listFolder, removeInside } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { joinParts } from "../commands/parts.ts"
import type { Side, Sides } from "../compare.ts"
import { openDraft } from "../drafts.ts"
import { copyFlow, dropUnnamed } from "../entry.ts"
import { manifestFormat } from "../manifest.ts"
import { replaceSet } from "../publish.ts"
import type { CaptureSet, ReadError } from "../sets.ts"
import { slug } from "../source.ts"
import { terminalFlags, type Theme, themeLabel } from "../theme.ts"
import type { ReviewSide, SideResult } from "./side.ts"

/** Two sides to compare, named after the theme under review. */
export interface ReviewPair extends Sides<ReviewSide> {
  readonly name: string
}

/** A pair with both its sides in a terminal of these colours. */
export const inTerminal = ({ name, before, after }: ReviewPair, terminal: Theme["terminal"]): ReviewPair => ({
  name,
  before: { ...before, theme: { ...before.theme, terminal } },
  after: { ...after, theme: { ...after.theme, terminal } },
})

/** The id of one of a pair's sets. It stays the same from one review to the next, so that an open page can follow. */
export const setId = ({ name }: ReviewPair, side: Side): string => `${side}--${slug(name)}`

/** The flows of a review, and the results of those that have ended. */
export interface PairResults {
  readonly catalog: ReadonlyArray<string>
  readonly results: ReadonlyArray<Sides<SideResult>>
  /** The command-line flags that load the flows. */
  readonly flags?: ReadonlyArray<string> | undefined
}

const writeSet = Effect.fnUntraced(function* (
  out: string,
  pair: ReviewPair,
  side: Side,
  { catalog, results, flags = [] }: PairResults,
): Effect.fn.Return<CaptureSet, ReadError, Scope.Scope> {
  const { label, revision, theme } = pair[side]
  const own = catalog.flatMap((id) => results.map((both) => both[side]).filter(({ entry }) => entry.id === id))
  const draft = yield* openDraft(out)
  for (const result of own) yield* copyFlow(result, draft)
  const entries = own.map(({ entry }) => entry)
  const flows = joinParts(entries)
  yield* dropUnnamed(draft, entries, flows)
  return yield* replaceSet(out, draft, {
    format: manifestFormat,
    id: setId(pair, side),
    source: side,
    label,
    version: own[0]?.version ?? "",
    revision,
    theme: themeLabel(theme),
    capturedAt: new Date().toISOString(),
    catalog,
    flows,
    flags: pair[side].flags && [...pair[side].flags, ...terminalFlags(theme), ...flags],
  })
}, Effect.scoped)

/** Writes the two sets of a pair. */
export const writeSets = (
  out: string,
  pair: ReviewPair,
  results: PairResults,
): Effect.Effect<Sides<CaptureSet>, ReadError> =>
  Effect.all({ before: writeSet(out, pair, "before", results), after: writeSet(out, pair, "after", results) })

/** Deletes the sets that earlier reviews left of other themes. */
export const dropOtherSets = Effect.fnUntraced(function* (
  out: string,
  pairs: ReadonlyArray<ReviewPair>,
): Effect.fn.Return<void, ReadError> {
  const current = pairs.flatMap((pair) => [setId(pair, "before"), setId(pair, "after")])
  for (const name of yield* listFolder(out))
    if (/^(before|after)--/.test(name) && !current.includes(name)) yield* removeInside(out, join(out, name))
})
