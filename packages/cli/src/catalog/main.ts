// The half of `capture`, `reproduce` and `states` that lies in the bundle with the whole of Effect, which flows import.
import { join, resolve } from "node:path"
import * as Capture from "@drive/capture"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { commandError } from "../errors.ts"
import { explain } from "../programs/explain.ts"
import { prepareLoading } from "../programs/load.ts"
import { runMain } from "../run-main.ts"
import { startHeadless } from "../verbs/start.ts"
import { captureProgress } from "./progress.ts"
import { loadFlows } from "./scenarios.ts"

prepareLoading()

interface CaptureFlags extends Pick<Capture.CaptureOptions, "out" | "jobs" | "shard" | "video" | "timeout"> {
  readonly opencode?: ReadonlyArray<string>
  readonly revision?: ReadonlyArray<string>
  readonly theme?: ReadonlyArray<string>
  readonly flow?: ReadonlyArray<string>
  readonly fresh?: boolean
}

interface ReproduceFlags extends Pick<CaptureFlags, "fresh" | "timeout"> {
  readonly output?: string
  readonly keep?: string
  readonly opencode?: string
  readonly revision?: string
  readonly theme?: string
}

const describeFailures = (set: Capture.CaptureSet, ran: ReadonlySet<string>): ReadonlyArray<string> =>
  set.flows.flatMap(({ id, error }) => {
    if (error === undefined || !ran.has(id)) return []
    const screen = error.screen ? `\n  Last screen: ${join(set.folder, error.screen.png)}` : ""
    return [`${id} failed on ${Capture.describeSet(set)}: ${error.message}${screen}`]
  })

const capture = Effect.fnUntraced(function* (path: string, flags: CaptureFlags): Effect.fn.Return<void, unknown> {
  const flows = yield* loadFlows(path)
  const themes = yield* Effect.forEach(flags.theme ?? [], Capture.readTheme)
  // Before a worktree is installed, which takes minutes.
  const chosen = yield* Capture.chooseFlows({ flows, only: flags.flow, shard: flags.shard })
  const sources = yield* Capture.findSources({ ...flags, revisions: flags.revision })
  const options = { ...flags, flows, themes, sources, only: flags.flow, out: resolve(flags.out) }
  const sets = yield* Effect.scoped(
    Effect.flatMap(captureProgress, (observer) => Capture.capture({ ...options, observer })),
  )
  for (const { folder } of sets) yield* Console.log(folder)
  const failures = sets.flatMap((set) => describeFailures(set, new Set(chosen.map(({ id }) => id))))
  if (failures.length > 0) yield* commandError(failures.join("\n"))
})

const reproduce = Effect.fnUntraced(function* (
  path: string,
  address: string,
  flags: ReproduceFlags,
): Effect.fn.Return<void, unknown> {
  const { opencode, revision, fresh, timeout, keep } = flags
  const flows = yield* loadFlows(path)
  yield* Capture.findAddress(flows, address)
  const theme = flags.theme === undefined ? undefined : yield* Capture.readTheme(flags.theme)
  const sources =
    revision === undefined
      ? [yield* Capture.programSource(opencode)]
      : yield* Capture.findSources({ opencode: opencode === undefined ? [] : [opencode], revisions: [revision], fresh })
  const { program } = sources[0] as Capture.Source
  const output = flags.output === undefined ? undefined : resolve(flags.output)
  const reproduction = { address, program, theme, timeout }
  if (keep !== undefined) {
    yield* startHeadless({ name: keep, script: path, flow: { ...reproduction, output } })
    yield* Console.error(`"${keep}" is at ${address}. Stop it with: opencode-drive stop --name ${keep}`)
  } else if (output !== undefined) yield* Capture.saveFrame(output, yield* Capture.reproduce(flows, reproduction))
  if (output !== undefined) yield* Console.log(output)
})

/** Runs `capture` as the rest of this process. */
export const runCapture = (path: string, flags: CaptureFlags): void => runMain(capture(path, flags), explain)

/** Runs `reproduce` as the rest of this process. */
export const runReproduce = (path: string, address: string, flags: ReproduceFlags): void =>
  runMain(reproduce(path, address, flags), explain)

/** Runs `states` as the rest of this process. */
export const runStates = (path: string): void =>
  runMain(
    Effect.flatMap(loadFlows(path), (flows) => Console.log(Capture.addressesOf(flows).join("\n"))),
    explain,
  )
