import { randomInt } from "node:crypto"
import { defaultJobs, digest, plural } from "@drive/capture"
import { findProgram } from "@drive/opencode"
import { messageOf, pathOf, Signal } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { type TriageEntry, Triage } from "./triage.ts"
import { checkSettings, checkMembers, checkModule, refuse } from "./check-options.ts"
import { parseTime } from "./duration.ts"
import { ExploreError, FindingsError } from "./errors.ts"
import type { ExploreSettings } from "./settings.ts"
import { withoutNumbers } from "./failed-check.ts"
import { type InvestigateOptions, investigate } from "./investigate.ts"
import { FindingsFolder } from "./output.ts"
import { SeededRandom } from "./random.ts"
import { type ExploreFinding, type ExploreReport, reportFormat } from "./report.ts"
import type { WalkStep } from "./step.ts"
import { findBuiltIns, walk } from "./random-walk.ts"
import { type NextWalk, WalkQueue } from "./walk-queue.ts"

/** How long and how widely to explore, and whom to tell. */
export interface ExploreOptions {
  /** By default one at random, which the report gives. */
  readonly seed?: number | undefined
  /** Such as `90s` or `1h`; `5m` by default. What has been seen by then is still shrunk and confirmed. */
  readonly time?: string | undefined
  /** Ends after this many walks, if the time has not run out. */
  readonly walks?: number | undefined
  /** How many instances run at once; two a core by default, up to 8. */
  readonly jobs?: number | undefined
  /** Takes one share of a seed's walks. `index` counts from 1. */
  readonly shard?: { readonly index: number; readonly count: number } | undefined
  /** The folder for findings; `findings` by default. */
  readonly out?: string | URL | undefined
  readonly onStep?: (taken: { readonly walk: number; readonly step: WalkStep; readonly screen: string }) => void
  /** Is told of a finding once it is written, and again if a shorter one takes its place. */
  readonly onFinding?: (finding: ExploreFinding) => void
}

const optionNames = ["seed", "time", "walks", "jobs", "shard", "out", "onStep", "onFinding"]

/** Shrinking may go on for this long after the time is up. */
const graceMs = 60_000

/** After this many walks in a row that Drive could not finish, the next would fail too. */
const mostTroubleInARow = 4

const readOptions = Effect.fnUntraced(function* (options: ExploreOptions) {
  yield* checkMembers("explore", options, optionNames)
  const {
    seed = randomInt(1_000_000),
    time = "5m",
    walks = Infinity,
    jobs = defaultJobs(),
    shard = { index: 1, count: 1 },
  } = options
  const timeMs = parseTime(time) ?? (yield* refuse(`The time "${time}" is not one such as 90s, 5m or 1h.`))
  if (!Number.isSafeInteger(seed) || seed < 0) yield* refuse(`The seed ${seed} is not a whole number from 0.`)
  if (!(Number.isInteger(jobs) && jobs >= 1 && walks >= 1))
    yield* refuse("jobs and walks must be whole numbers from 1.")
  if (!(shard.index >= 1 && shard.index <= shard.count)) yield* refuse("A shard's index must be from 1 to its count.")
  return { seed, timeMs, mostWalks: walks, jobs, shard }
})

/** Walks, looks into what the walks see, and gives the report, whatever is in it. */
export const runExploration = Effect.fnUntraced(function* (
  settings: ExploreSettings,
  options: ExploreOptions = {},
): Effect.fn.Return<ExploreReport, unknown, Scope.Scope> {
  yield* Effect.andThen(checkSettings(settings), checkModule(settings))
  const { seed, timeMs, mostWalks, jobs, shard } = yield* readOptions(options)
  const program = yield* findProgram(settings.opencode ?? {})
  const output = yield* FindingsFolder.open(pathOf(options.out ?? "findings"))
  const startedAt = performance.now()
  const elapsed = (): number => performance.now() - startedAt
  const isTimeUp = (): boolean => elapsed() >= timeMs
  const builtIns = yield* findBuiltIns(program)

  const [walks, triage, changes] = [new WalkQueue(), new Triage(), new Signal()]
  const [screens, trouble] = [new Set<string>(), new Set<string>()]
  const counts = { steps: 0, replays: 0, walking: 0, troubleInARow: 0 }
  const investigation: InvestigateOptions = {
    settings,
    program,
    triage,
    output,
    seconds: () => Math.round(elapsed() / 100) / 10,
    isTimeUp: () => elapsed() >= timeMs + graceMs,
    onReplay: () => counts.replays++,
    onTrouble: (error) => trouble.add(messageOf(error).split("\n")[0] ?? ""),
  }

  const takeWalk = ({ index, coverage, visits, end }: NextWalk): Effect.Effect<void, unknown> => {
    const number = index * shard.count + shard.index
    const onStep = (step: WalkStep, screen: string): void => {
      counts.steps++
      screens.add(digest(withoutNumbers(screen)))
      options.onStep?.({ walk: number, step, screen })
    }
    const onSighting: Triage["add"] = (sighting) => (triage.add(sighting), changes.notify())
    const random = new SeededRandom(seed).for(number)
    counts.walking++
    return walk({ settings, program, builtIns, random, coverage, visits, isTimeUp, onStep, onSighting }).pipe(
      Effect.matchEffect({
        onSuccess: () => Effect.sync(() => void (counts.troubleInARow = 0)),
        // What stops the very first step, as a plugin that does not load does, is for the user to mend.
        onFailure: (error) =>
          error instanceof ExploreError || counts.steps === 0 || ++counts.troubleInARow >= mostTroubleInARow
            ? Effect.fail(error)
            : Effect.sync(() => investigation.onTrouble(error)),
      }),
      Effect.map(() => (counts.walking--, end())),
    )
  }
  const lookInto = (opened: TriageEntry): Effect.Effect<void, unknown> =>
    Effect.map(investigate(opened, investigation), (finding) => {
      opened.finding = finding
      if (finding !== null) options.onFinding?.(finding)
    })
  /** Null when nothing is left to do, and undefined while nothing can be done yet. */
  const nextTask = (): Effect.Effect<void, unknown> | null | undefined => {
    const opened = triage.open()
    if (opened !== undefined) return lookInto(opened)
    if (isTimeUp() || walks.started >= mostWalks) return counts.walking > 0 || triage.isBusy ? undefined : null
    const next = walks.next()
    return next && takeWalk(next)
  }
  const work = Effect.gen(function* () {
    for (let task = yield* changes.until(nextTask); task !== null; task = yield* changes.until(nextTask))
      yield* Effect.map(task, changes.notify)
  })
  yield* Effect.all(
    Array.from({ length: jobs }, () => work),
    { concurrency: "unbounded" },
  )

  return {
    format: reportFormat,
    seed,
    opencode: program.version,
    seconds: investigation.seconds(),
    walks: walks.started,
    steps: counts.steps,
    screens: screens.size,
    replays: counts.replays,
    findings: triage.findings,
    unconfirmed: triage.unconfirmed.map(({ check, message }) => ({ check, message })),
    trouble: [...trouble],
  }
}, Effect.scoped)

/** Explores OpenCode, and gives the report. With any finding it fails, with a `FindingsError` that has the report. */
export const explore = (
  settings: ExploreSettings = {},
  options: ExploreOptions = {},
): Effect.Effect<ExploreReport, unknown> =>
  Effect.flatMap(runExploration(settings, options), (report) => {
    const { findings, seed } = report
    const lines = findings.map(({ message, program }) => `\n  ${message}\n    ${program}`)
    const message = `${plural(findings.length, "finding")} with the seed ${seed}:${lines.join("")}`
    return findings.length === 0 ? Effect.succeed(report) : new FindingsError({ message, report })
  })
