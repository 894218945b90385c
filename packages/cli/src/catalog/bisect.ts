import { join, resolve } from "node:path"
import * as Capture from "@drive/capture"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { type CommandError, commandError } from "../errors.ts"
import { asTrouble, presentDiffs } from "./results.ts"
import { holdFolder, loadReviewFlows } from "./review.ts"
import type { ScenarioFlags } from "./scenarios.ts"

/** The arguments of `bisect`. */
export interface BisectFlags
  extends ScenarioFlags, Pick<Capture.BisectOptions, "address" | "good" | "bad" | "timeout"> {
  readonly folder: string
  readonly theme?: string
  readonly opencode?: string
  readonly report?: string
  readonly json?: boolean
}

const nameOf = ({ commit, subject }: Capture.Revision): string => `${commit.slice(0, 10)} ${subject}`

const onStep: Capture.BisectOptions["onStep"] = (revision, verdict, why) =>
  console.error(
    `${verdict.padEnd(11)} ${nameOf(revision)}${why === undefined ? "" : `\n${why.trim().replace(/^/gm, "  ")}`}`,
  )

const bisect = Effect.fnUntraced(function* (flags: BisectFlags): Effect.fn.Return<void, Error, Scope.Scope> {
  const { flows } = yield* loadReviewFlows(flags)
  const themes = flags.theme === undefined ? [] : [flags.theme]
  const subject = yield* Capture.findSubject({
    folder: resolve(flags.folder),
    base: flags.good,
    themes,
    opencode: flags.opencode,
  })
  const folder = Capture.reviewFolder("bisect", subject.folder)
  yield* holdFolder(folder)
  const { commit, passedOver, diff } = yield* Capture.bisect(subject, {
    ...flags,
    flows,
    out: join(folder, "sets"),
    onStep,
  })
  const results = yield* presentDiffs([diff], { report: resolve(flags.report ?? join(folder, "report")) })
  const patches = diff.changed.map(({ frames }) => Capture.textChanges(frames))
  const headline = `${flags.address} ${passedOver.length > 0 ? "had changed by" : "first changed at"} ${nameOf(commit)}`
  const json = {
    format: "opencode-drive-bisect-v1",
    address: flags.address,
    commit,
    passedOver,
    diff: JSON.parse(results.json) as unknown,
  }
  yield* Console.log(
    flags.json ? JSON.stringify(json) : [headline, ...patches, results.text].filter(Boolean).join("\n\n"),
  )
  if (passedOver.length > 0)
    yield* commandError(
      ["The change may also lie in a commit that was passed over:", ...passedOver.map(nameOf)].join("\n  "),
    )
}, Effect.scoped)

/** Names the first commit at which a state changed. */
export const bisectCommand = (flags: BisectFlags): Effect.Effect<void, CommandError> => asTrouble(bisect(flags))
