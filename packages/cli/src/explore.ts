import { randomInt } from "node:crypto"
import { relative } from "node:path"
import { plural } from "@drive/capture"
import { type ExploreOptions, type ExploreFinding, parseTime, type ExploreReport, runExploration } from "@drive/explore"
import { parseProgramChoice } from "@drive/opencode"
import { isInside, messageOf } from "@drive/process"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { CommandError, commandError } from "./errors.ts"
import { exitCode } from "./exit-codes.ts"
import { progressBar } from "./progress-bar.ts"

interface ExploreFlags extends Pick<ExploreOptions, "seed" | "walks" | "jobs" | "shard"> {
  readonly time: string
  readonly out: string
  readonly plugin?: ReadonlyArray<string>
  readonly opencode?: string
  readonly ignore?: ReadonlyArray<string>
  readonly json?: boolean
}

const shown = (path: string): string => (isInside(process.cwd(), path) ? relative(".", path) : path)

const describeFinding = ({ check, message, steps, program, trace }: ExploreFinding): string =>
  `${check}: ${message}\n  ${plural(steps.length, "step")}: ${shown(program)}\n  Trace: ${shown(trace)}\n`

function describeReport({ findings, unconfirmed, trouble, ...report }: ExploreReport): string {
  const work = [plural(report.walks, "walk"), plural(report.steps, "step"), plural(report.screens, "screen")].join(", ")
  return [
    ...findings.map(describeFinding),
    ...unconfirmed.map(({ message }) => `Seen, but not in each replay: ${message}`),
    ...trouble.map((why) => `Drive could not finish a walk or a replay: ${why}`),
    `${findings.length === 0 ? "No findings" : plural(findings.length, "finding")} in ${work} and ${Math.round(report.seconds)} s.`,
  ].join("\n")
}

/** Explores, tells standard error of each finding as it is written, and gives the report. */
const exploreAloud = Effect.fnUntraced(function* (flags: Omit<ExploreFlags, "json">) {
  const { plugin: plugins, opencode, ignore, seed = randomInt(1_000_000), ...options } = flags
  yield* Console.error(`Exploring for ${flags.time}, with --seed ${seed}.`)
  const startedAt = performance.now()
  const progress = yield* progressBar("exploring")
  const report = yield* runExploration(
    { plugins, ignore, opencode: opencode === undefined ? undefined : parseProgramChoice(opencode) },
    {
      ...options,
      seed,
      onStep: () => progress(Math.min(1, (performance.now() - startedAt) / (parseTime(flags.time) ?? 1))),
      onFinding: ({ message }) =>
        void process.stderr.write(`${process.stderr.isTTY ? "\r\x1b[K" : ""}Found: ${message}\n`),
    },
  ).pipe(Effect.mapError((cause) => new CommandError({ message: messageOf(cause), code: exitCode.usage, cause })))
  return report
}, Effect.scoped)

/** Explores, and prints the report. */
export const exploreCommand = Effect.fnUntraced(function* ({ json, ...flags }: ExploreFlags) {
  const report = yield* exploreAloud(flags)
  yield* Console.log(json ? JSON.stringify(report, null, 2) : describeReport(report))
  if (report.findings.length > 0) yield* commandError("")
})
