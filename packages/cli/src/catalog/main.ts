// The half of the commands that run flows, which lies in the bundle with the whole of Effect.
import { join, resolve } from "node:path"
import * as Capture from "@drive/capture"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { commandError } from "../errors.ts"
import { explain } from "../programs/explain.ts"
import { runMain } from "../run-main.ts"
import { startHeadless } from "../verbs/start.ts"
import { captureProgress } from "./progress.ts"
import { bisectCommand, type BisectFlags } from "./bisect.ts"
import { reviewCommand, type ReviewFlags } from "./review.ts"
import { loadScenarios, moduleOf, type ScenarioFlags } from "./scenarios.ts"

interface CaptureFlags
  extends ScenarioFlags, Pick<Capture.CaptureOptions, "out" | "jobs" | "shard" | "video" | "timeout"> {
  readonly opencode?: ReadonlyArray<string>
  readonly revision?: ReadonlyArray<string>
  readonly theme?: ReadonlyArray<string>
  readonly terminalColors?: Capture.Theme["terminal"]
  readonly flow?: ReadonlyArray<string>
  readonly fresh?: boolean
}

interface ReproduceFlags extends ScenarioFlags, Pick<CaptureFlags, "fresh" | "timeout" | "terminalColors"> {
  readonly output?: string
  readonly keep?: string
  readonly opencode?: string
  readonly revision?: string
  readonly theme?: string
}

/** What went wrong in one flow of a set, a paragraph each. */
function describeTrouble(set: Capture.CaptureSet, { id, error, videoError, states }: Capture.FlowEntry): Array<string> {
  const where = Capture.describeSet(set)
  const picture = (label: string, png?: string): string => (png ? `\n  ${label}: ${join(set.folder, png)}` : "")
  return [
    ...states.flatMap(({ address, unexpected, png }) =>
      unexpected ? [`${address} on ${where} waited in vain for ${unexpected}.${picture("It came to", png)}`] : [],
    ),
    ...(error ? [`${id} failed on ${where}: ${error.message}${picture("Last screen", error.screen?.png)}`] : []),
    ...(videoError ? [`${id} on ${where} has no video: ${videoError}`] : []),
  ]
}

const capture = Effect.fnUntraced(function* (flags: CaptureFlags): Effect.fn.Return<void, unknown, Scope.Scope> {
  const { flows, flags: scenarioFlags } = yield* loadScenarios(flags)
  const themes = yield* Effect.forEach(flags.theme ?? [], Capture.readTheme)
  // Before a worktree is installed, which takes minutes.
  const chosen = yield* Capture.chooseFlows({ flows, only: flags.flow, shard: flags.shard })
  const sources = yield* Capture.openSources({ ...flags, revisions: flags.revision })
  const options = { ...flags, flows, themes, sources, only: flags.flow, out: resolve(flags.out), flags: scenarioFlags }
  const sets = yield* Effect.scoped(
    Effect.flatMap(captureProgress, (observer) => Capture.capture({ ...options, observer })),
  )
  for (const { folder } of sets) yield* Console.log(folder)
  const played = (set: Capture.CaptureSet): Array<Capture.FlowEntry> =>
    set.flows.filter(({ id }) => chosen.some((flow) => flow.id === id))
  const trouble = sets.flatMap((set) => played(set).flatMap((flow) => describeTrouble(set, flow)))
  for (const set of sets) {
    for (const flow of played(set)) {
      for (const line of [...Capture.describeCoverage(flow), ...Capture.describeUntried(flow, set)])
        yield* Console.error(line)
    }
    const stale = set.flows.filter(Capture.isStale).map(({ id }) => id)
    if (stale.length > 0) yield* Console.error(`Stale in ${set.id}, until they are captured again: ${stale.join(", ")}`)
  }
  if (trouble.length > 0) yield* commandError(trouble.join("\n"))
}, Effect.scoped)

const reproduce = Effect.fnUntraced(function* (
  address: string,
  flags: ReproduceFlags,
): Effect.fn.Return<void, unknown, Scope.Scope> {
  const { opencode, revision, fresh, timeout, keep } = flags
  const { flows } = yield* loadScenarios(flags)
  const { flow } = yield* Capture.findAddress(flows, address)
  const named = flags.theme === undefined ? Capture.defaultTheme : yield* Capture.readTheme(flags.theme)
  const theme = { ...named, terminal: flags.terminalColors }
  const sources =
    revision === undefined
      ? [yield* Capture.programSource(opencode)]
      : yield* Capture.openSources({ opencode: opencode === undefined ? [] : [opencode], revisions: [revision], fresh })
  const { program } = sources.at(-1) as Capture.Source
  const output = flags.output === undefined ? undefined : resolve(flags.output)
  const reproduction = { address, program, theme, timeout }
  if (keep !== undefined) {
    yield* startHeadless({ name: keep, script: moduleOf(flow), flow: { ...reproduction, output } })
    yield* Console.error(`"${keep}" is at ${address}. Stop it with: opencode-drive stop --name ${keep}`)
  } else if (output !== undefined) yield* Capture.saveFrame(output, yield* Capture.reproduce(flows, reproduction))
  if (output !== undefined) yield* Console.log(output)
}, Effect.scoped)

const states = (flags: ScenarioFlags): Effect.Effect<void, unknown> =>
  Effect.flatMap(loadScenarios(flags), ({ flows }) => {
    const more = flows
      .filter((flow) => flow.commands)
      .map(({ id }) => `${id} also has a state for each command that draws something. A capture finds those.`)
    return Effect.andThen(
      Console.log(Capture.addressesOf(flows).join("\n")),
      Effect.forEach(more, (line) => Console.error(line), { discard: true }),
    )
  })

/** Each runs its command as the rest of this process. */
export const commands = {
  capture: (flags: CaptureFlags): void => runMain(capture(flags), explain),
  reproduce: (address: string, flags: ReproduceFlags): void => runMain(reproduce(address, flags), explain),
  states: (flags: ScenarioFlags): void => runMain(states(flags), explain),
  review: (flags: ReviewFlags): void => runMain(reviewCommand(flags)),
  bisect: (flags: BisectFlags): void => runMain(bisectCommand(flags)),
}
