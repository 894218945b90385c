import { utimesSync } from "node:fs"
import { join, resolve } from "node:path"
import * as Capture from "@drive/capture"
import { lock, makePrivateFolder } from "@drive/process"
import { requireFfmpeg } from "@drive/render"
import * as Cause from "effect/Cause"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import { type CommandError, usageError } from "../errors.ts"
import { explain } from "../programs/explain.ts"
import { openInBrowser } from "../site/browser.ts"
import { comparisonUrl, serveSite } from "../site/server.ts"
import { FlowProgress } from "./progress.ts"
import { asTrouble, changeLine, presentDiffs, printResults, type Results } from "./results.ts"
import { watchReview } from "./review-watch.ts"
import { loadScenarios, type ScenarioFlags } from "./scenarios.ts"

/** The arguments of `review`. */
export interface ReviewFlags extends ScenarioFlags, Capture.PlaySettings {
  readonly folder: string
  readonly base?: string
  readonly theme?: ReadonlyArray<string>
  readonly opencode?: string
  readonly flow?: ReadonlyArray<string>
  readonly terminalColors?: Capture.Theme["terminal"]
  readonly video?: string
  readonly watch?: boolean
  readonly open?: boolean
  readonly report?: string
  readonly verdicts?: string
  readonly json?: boolean
}

/** The flows of a command whose every failure is trouble. One in the user's file keeps its line. */
export const loadReviewFlows = (
  flags: ScenarioFlags,
  edition = 0,
): Effect.Effect<Effect.Success<ReturnType<typeof loadScenarios>>, CommandError> =>
  Effect.mapError(loadScenarios(flags, { cached: true, edition }), (error) => usageError(explain(Cause.fail(error))))

/** Waits until no other command uses a folder of the cache, and holds it for the scope. */
export const holdFolder = Effect.fnUntraced(function* (folder: string): Effect.fn.Return<void, Error, Scope.Scope> {
  yield* lock(`${folder}.lock`)
  // Its time says how recently it was used.
  utimesSync(yield* makePrivateFolder(folder), new Date(), new Date())
})

const reviewProgress = (json: boolean, several: boolean): Effect.Effect<Capture.ReviewObserver, never, Scope.Scope> =>
  Effect.map(FlowProgress.open, (progress) => ({
    planned: (flows) => void (progress.total = flows),
    started: (flow) => progress.start(Capture.partName(flow)),
    ended: (flow) => progress.end(Capture.partName(flow)),
    changed: ({ name }, address, frames) =>
      progress.print(changeLine(address, frames, several ? name : undefined), json ? process.stderr : process.stdout),
  }))

/** The reviews of one command: one, or one for each save. */
class Reviewer {
  /** The states that changed in the last review, and those that have in one that was cut short since. */
  private suspects: Array<string> = []
  private url: string | undefined
  private edition = 0
  private readonly sets: string

  constructor(
    private readonly flags: ReviewFlags,
    private flows: Pick<Capture.ReviewOptions, "flows" | "flags">,
    private readonly folder: string,
    /** The site is served until this ends. */
    private readonly scope: Scope.Scope,
  ) {
    this.sets = join(folder, "sets")
  }

  get report(): string {
    return resolve(this.flags.report ?? join(this.folder, "report"))
  }

  /** Reads the flows again, unless it has this edition of them. */
  loadFlows(edition: number): Effect.Effect<void, CommandError> {
    if (edition === this.edition) return Effect.void
    return Effect.map(loadReviewFlows(this.flags, edition), (flows) => {
      this.flows = flows
      this.edition = edition
    })
  }

  /** Reviews some pairs, writes the report, and shows the first result in the browser if that was asked for. */
  review(given: ReadonlyArray<Capture.ReviewPair>): Effect.Effect<Results, Error> {
    const pairs = given.map((pair) => Capture.inTerminal(pair, this.flags.terminalColors))
    return Effect.gen({ self: this }, function* () {
      const { flags, suspects, sets: out, report } = this
      yield* holdFolder(this.folder)
      const diffs = yield* Effect.scoped(
        Effect.flatMap(reviewProgress(flags.json === true, pairs.length > 1), (observer) =>
          Capture.review(pairs, {
            ...flags,
            ...this.flows,
            only: flags.flow,
            out,
            suspects,
            live: this.url !== undefined,
            observer: this.noting(observer),
          }),
        ),
      )
      this.suspects = diffs.flatMap(({ changed }) => changed.map(({ address }) => address))
      const results = yield* presentDiffs(diffs, { report, announced: true, verdicts: flags.verdicts })
      const shown = diffs.find(Capture.hasChanges) ?? diffs[0]
      if (flags.video !== undefined && shown !== undefined)
        yield* this.film(pairs[diffs.indexOf(shown)], shown, flags.video)
      if (flags.open && this.url === undefined && shown !== undefined) yield* this.show(shown)
      return results
    }).pipe(Effect.scoped)
  }

  /** Makes the video of the first flow that changed, or else of the one that was asked for. */
  private film(pair: Capture.ReviewPair | undefined, diff: Capture.SetDiff, video: string): Effect.Effect<void, Error> {
    const [id = this.flags.flow?.[0], state = ""] = diff.pairs.find(Capture.isChange)?.address.split("/") ?? []
    const flow = this.flows.flows.find((each) => each.id === id)
    if (pair === undefined || flow === undefined) return Console.error("No flow has changed, so there is no video.")
    return Effect.andThen(
      Capture.filmBeforeAndAfter(
        Capture.routeIn(flow, state) ? Capture.flowTo(flow, state) : flow,
        pair,
        video,
        this.flags,
      ),
      Console.error(`The video of ${flow.id} is ${resolve(video)}`),
    )
  }

  private noting(observer: Capture.ReviewObserver): Capture.ReviewObserver {
    const changed: Capture.ReviewObserver["changed"] = (pair, address, frames) => {
      this.suspects = [...this.suspects, address]
      observer.changed(pair, address, frames)
    }
    return { ...observer, changed }
  }

  private show({ before, after }: Capture.SetDiff): Effect.Effect<void, Error> {
    return Effect.flatMap(Scope.provide(serveSite(this.sets), this.scope), (base) => {
      this.url = comparisonUrl(base, before.id, after.id)
      return Effect.andThen(
        Console.error(`The comparison is at ${this.url} until you press Ctrl-C.`),
        openInBrowser(this.url),
      )
    })
  }
}

/** Says what the working tree of a folder has changed on the screen. */
export const reviewCommand = Effect.fnUntraced(function* (
  flags: ReviewFlags,
): Effect.fn.Return<void, CommandError, Scope.Scope> {
  if (flags.video !== undefined && !/\.(mp4|gif)$/i.test(flags.video))
    return yield* usageError("--video takes the name of an .mp4 or a .gif file.")
  if (flags.video !== undefined) yield* asTrouble(requireFfmpeg)
  const flows = yield* loadReviewFlows(flags)
  yield* asTrouble(Capture.chooseFlows({ ...flows, only: flags.flow }))
  const findSubject = Capture.findSubject({
    folder: resolve(flags.folder),
    base: flags.base,
    themes: flags.theme,
    opencode: flags.opencode,
  })
  const subject = yield* asTrouble(findSubject)
  yield* Console.error(`Reviewing ${subject.description}.`)
  const reviewer = new Reviewer(flags, flows, Capture.reviewFolder("review", subject.folder), yield* Effect.scope)
  const skipped = [reviewer.report, ...(flags.video === undefined ? [] : [resolve(flags.video)])]
  const review = (pairs: ReadonlyArray<Capture.ReviewPair>, edition: number): Effect.Effect<void, CommandError> =>
    reviewer.loadFlows(edition).pipe(
      Effect.andThen(asTrouble(reviewer.review(pairs))),
      Effect.flatMap((results) => printResults(results, flags.json)),
    )
  if (flags.watch)
    return yield* asTrouble(
      watchReview(
        subject,
        [flags.scenarios ?? [], flags.add ?? []].flat().map((file) => resolve(file)),
        Effect.flatMap(findSubject, (now) => Capture.reviewPairs(now, skipped)),
        review,
      ),
    )
  const results = yield* asTrouble(
    Effect.scoped(Effect.flatMap(Capture.reviewPairs(subject, skipped), (pairs) => reviewer.review(pairs))),
  )
  const printed = printResults(results, flags.json)
  return yield* flags.open ? Effect.andThen(Effect.ignore(printed), Effect.never) : printed
}, Effect.scoped)
