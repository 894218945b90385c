import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { partOf } from "../commands/parts.ts"
import { failedCommands, lookAlike } from "../compare.ts"
import { fail } from "../errors.ts"
import { findAddress, type Flow, flowUntil, hasState, routeIn } from "../flow.ts"
import { askGit, git, type Repository, resolveRevision } from "../git/repository.ts"
import type { Revision } from "../manifest.ts"
import { diffSets, type SetDiff } from "../set-diff.ts"
import { compareFlow } from "./compare-flow.ts"
import { sidesAt } from "./pairs.ts"
import { dropOtherSets, writeSets } from "./sets.ts"
import type { ReviewError, SideResult } from "./side.ts"
import type { Subject } from "./subject.ts"
import { openWorkshop, type PlaySettings } from "./workshop.ts"

/** Which state to follow, between which commits. */
export interface BisectOptions extends PlaySettings {
  readonly flows: ReadonlyArray<Flow>
  readonly address: string
  readonly good: string
  readonly bad: string
  /** The folder for the two sets, which nothing else may be using. */
  readonly out: string
  /** Hears the verdict on each commit that is tried, and why one is passed over. */
  readonly onStep?: (revision: Revision, verdict: CommitOutcome["kind"], why?: string) => void
}

/** Where a state changed. */
export interface Bisection {
  /** The first commit that is known to draw it differently. */
  readonly commit: Revision
  /** The commits before that one which had to be passed over. The change may lie in one of them. */
  readonly passedOver: ReadonlyArray<Revision>
  /** The state at the good commit, and at `commit`. */
  readonly diff: SetDiff
}

type CommitOutcome =
  | { readonly kind: "same" }
  | { readonly kind: "changed"; readonly diff: SetDiff }
  | { readonly kind: "passed over"; readonly why: string }

/**
 * The commits between `good` and `bad`, those that halve the search best first. A branch that forked before `good` may
 * differ from it for that reason alone, so only the commit that merges it counts.
 */
export const suspectsBetween = (
  repository: Repository,
  good: ReadonlyArray<string>,
  bad: string,
): Effect.Effect<Array<string>, ReviewError> =>
  Effect.map(
    git(repository, "rev-list", "--bisect-all", "--ancestry-path", bad, ...good.map((commit) => `^${commit}`), "--"),
    (listed) => Array.from(listed.matchAll(/^[0-9a-f]+/gm), ([commit]) => commit).filter((commit) => commit !== bad),
  )

/** Keeps only one state of a result. */
const narrowed = (result: SideResult, id: string): SideResult => ({
  ...result,
  entry: { ...result.entry, states: result.entry.states.filter((state) => state.id === id) },
})

/** Why a result does not show what a state looks like, if it does not. A command that is not there is no flaw. */
function flawOf({ entry }: SideResult): string | undefined {
  const { states, error, untried, unreached } = entry
  const why = error?.message ?? untried ?? failedCommands(entry)[0]?.leftOut ?? (unreached && "")
  if (states[0] === undefined && why !== undefined) return `It does not reach the state. ${why}`
  return states[0]?.unstable && "It draws the state differently each time."
}

/** Makes the function that compares a commit with the good one. The sets in `out` are those of the last that differed. */
const makeJudge = Effect.fnUntraced(function* (subject: Subject, good: Revision, options: BisectOptions) {
  const { address, out } = options
  const { flow, state } = yield* findAddress(options.flows, address)
  const [theme, another] = subject.asked.length > 0 ? subject.asked : subject.found
  if (theme === undefined || another !== undefined)
    return yield* fail("A bisection follows one theme. Name it with --theme.")
  const before = yield* (yield* sidesAt(subject, good))(theme)
  const { generation } = before.build
  if (!hasState(flow, state, generation))
    return yield* fail(`${address} does not fit ${before.label}, which is v${generation}.`)
  const route = routeIn(flow, state)
  const part = route ? partOf(flow, { from: route.from, command: route.command }) : flowUntil(flow, state)
  const compare = Effect.fnUntraced(function* (revision: Revision) {
    const pair = { name: theme.name, before, after: yield* (yield* sidesAt(subject, revision))(theme) }
    const whole = yield* compareFlow(part, pair, yield* openWorkshop(options))
    return { pair, results: { before: narrowed(whole.before, state), after: narrowed(whole.after, state) } }
  })
  return Effect.fnUntraced(function* (revision: Revision): Effect.fn.Return<CommitOutcome, ReviewError, Scope.Scope> {
    const compared = yield* Effect.result(compare(revision))
    if (compared._tag === "Failure") return { kind: "passed over", why: compared.failure.message }
    const { pair, results } = compared.success
    const [fatal, why] = [flawOf(results.before), flawOf(results.after)]
    if (fatal !== undefined) return yield* fail(`${before.label} is no good to compare with. ${fatal}`)
    if (why !== undefined) return { kind: "passed over", why }
    const [was, now] = [results.before.entry.states[0], results.after.entry.states[0]]
    if (was === now || lookAlike(was, now)) return { kind: "same" }
    yield* dropOtherSets(out, [pair])
    const sets = yield* writeSets(out, pair, { catalog: [flow.id], results: [results] })
    return { kind: "changed", diff: yield* diffSets(sets.before, sets.after) }
  }, Effect.scoped)
})

/** Finds the first commit after `good` that draws a state differently. It passes over those that cannot show it. */
export const bisect = Effect.fnUntraced(function* (
  subject: Subject,
  options: BisectOptions,
): Effect.fn.Return<Bisection, ReviewError> {
  const { repository, folder } = subject
  if (repository === undefined) return yield* fail(`${folder} is not in a git repository.`)
  const good = yield* resolveRevision(repository, options.good)
  let commit = yield* resolveRevision(repository, options.bad)
  if ((yield* askGit(repository, "merge-base", "--is-ancestor", good.commit, commit.commit)) === undefined)
    return yield* fail(
      `${options.good} is not an ancestor of ${options.bad}. Give the older commit first, or their merge base.`,
    )
  const judge = yield* makeJudge(subject, good, options)
  const step = (revision: Revision): Effect.Effect<CommitOutcome, ReviewError> =>
    Effect.tap(judge(revision), (verdict) =>
      Effect.sync(() => options.onStep?.(revision, verdict.kind, "why" in verdict ? verdict.why : undefined)),
    )
  let found = yield* step(commit)
  if (found.kind === "same") return yield* fail(`${options.address} is the same at ${options.good} and ${options.bad}.`)
  if (found.kind !== "changed")
    return yield* fail(`${options.good} and ${options.bad} cannot be compared. ${found.why}`)
  const [same, skipped] = [[good.commit], new Array<Revision>()]
  for (;;) {
    const suspects = yield* suspectsBetween(repository, same, commit.commit)
    const next = suspects.find((suspect) => !skipped.some((each) => each.commit === suspect))
    if (next === undefined)
      return { commit, diff: found.diff, passedOver: skipped.filter((each) => suspects.includes(each.commit)) }
    const revision = yield* resolveRevision(repository, next)
    const verdict = yield* step(revision)
    if (verdict.kind === "changed") [commit, found] = [revision, verdict]
    else if (verdict.kind === "same") same.push(next)
    else skipped.push(revision)
  }
})
