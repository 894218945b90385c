import { availableParallelism } from "node:os"
import { type GenerationNumber, didYouMean } from "@drive/opencode"
import { requireFfmpeg, type RenderError } from "@drive/render"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { checkStart, checkThemeName } from "./check-start.ts"
import { joinParts, partsOf } from "./commands/parts.ts"
import { openDraft } from "./drafts.ts"
import { dropUnnamed } from "./entry.ts"
import { CaptureError } from "./errors.ts"
import { fits, type Flow, statesOf } from "./flow.ts"
import { type FlowEntry, type Inputs, manifestFormat } from "./manifest.ts"
import { publish } from "./publish.ts"
import { inputsOf, recordFlow, themeDigest } from "./record.ts"
import type { CaptureSet, ReadError } from "./sets.ts"
import { slug, type Source } from "./source.ts"
import { defaultTheme, terminalFlags, type Theme, themeLabel } from "./theme.ts"

/** One play of a flow, as a progress display hears of it. */
export interface Play {
  readonly source: Source
  readonly flow: Flow
  readonly theme: Theme
}

/** Hears how a capture goes. */
export interface CaptureObserver {
  planned(plays: ReadonlyArray<Play>): void
  started(play: Play): void
  ended(play: Play, entry: FlowEntry): void
}

/** What to capture, and where to. */
export interface CaptureOptions {
  /** By default dark, or light for a flow whose theme is in light mode. */
  readonly terminalColors?: Theme["terminal"]
  readonly flows: ReadonlyArray<Flow>
  readonly sources: ReadonlyArray<Source>
  readonly out: string
  /** `opencode` by default. */
  readonly themes?: ReadonlyArray<Theme> | undefined
  /** The ids of the only flows to run. The others stay as an earlier capture of the set left them. */
  readonly only?: ReadonlyArray<string> | undefined
  /** Runs one share of the flows. `index` counts from 1. */
  readonly shard?: { readonly index: number; readonly count: number } | undefined
  /** How many flows run at once. */
  readonly jobs?: number | undefined
  readonly video?: boolean | undefined
  /** The longest that a flow waits for any one thing, in milliseconds. */
  readonly timeout?: number | undefined
  /** The command-line flags that load these flows, for a set to say how it was made. */
  readonly flags?: ReadonlyArray<string> | undefined
  readonly observer?: CaptureObserver | undefined
}

/** A flow spends about half of its time waiting for a still screen. Each takes about 400 MB, hence the bound. */
export const defaultJobs = (): number => Math.min(2 * availableParallelism(), 8)

/** The flows that `only` and `shard` leave to run. */
export function chooseFlows({
  flows,
  only = [],
  shard,
}: Pick<CaptureOptions, "flows" | "only" | "shard">): Effect.Effect<ReadonlyArray<Flow>, CaptureError> {
  const ids = flows.map(({ id }) => id)
  const unknown = only.find((id) => !ids.includes(id))
  if (unknown !== undefined)
    return Effect.fail(new CaptureError({ message: `There is no flow "${unknown}". ${didYouMean(unknown, ids)}` }))
  // The longest go first, so that none of them runs alone at the end, and shards come out even.
  const chosen = flows
    .filter(({ id }) => only.length === 0 || only.includes(id))
    .toSorted(
      (a, b) => Number(Boolean(b.commands)) - Number(Boolean(a.commands)) || statesOf(b).length - statesOf(a).length,
    )
  return Effect.succeed(chosen.filter((_, index) => shard === undefined || index % shard.count === shard.index - 1))
}

/** The distinct themes, or the default if there are none. */
export function distinctThemes(given: ReadonlyArray<Theme> = []): Effect.Effect<ReadonlyArray<Theme>, CaptureError> {
  const themes = [...new Map(given.map((theme) => [slug(theme.name), theme])).values()]
  const twin = given.find(
    ({ name, content }) => !themes.some((theme) => theme.name === name && theme.content === content),
  )
  if (twin === undefined) return Effect.succeed(themes.length > 0 ? themes : [defaultTheme])
  return Effect.fail(new CaptureError({ message: `Two themes are called "${twin.name}". Rename a file.` }))
}

/** Fails unless some flow fits a generation. */
export const checkFit = (
  flows: ReadonlyArray<Flow>,
  generation: GenerationNumber,
  label: string,
): Effect.Effect<void, CaptureError> =>
  flows.some((flow) => fits(flow, generation))
    ? Effect.void
    : Effect.fail(
        new CaptureError({
          message: `None of these flows fits ${label}, which is v${generation}. A flow names those that it fits in "generations".`,
        }),
      )

/** A bad theme would fail every flow, in every set. */
const checkTheme = (source: Source, theme: Theme): Effect.Effect<unknown, CaptureError> =>
  (theme.content === undefined ? checkThemeName : checkStart)(source, theme, source.label)

const captureSource = Effect.fnUntraced(function* (
  source: Source,
  plays: ReadonlyArray<Play>,
  themes: ReadonlyArray<Theme>,
  { flows, out, jobs = defaultJobs(), video, timeout, observer, flags = [] }: CaptureOptions,
): Effect.fn.Return<Array<CaptureSet>, ReadError | RenderError, Scope.Scope> {
  const { id, label, revision, program } = source
  const catalog = flows.filter((flow) => fits(flow, program.generation)).map((flow) => flow.id)
  const drafts = yield* Effect.forEach(themes, (theme) =>
    Effect.map(openDraft(out), (draft) => ({ theme, draft, entries: new Array<FlowEntry>() })),
  )
  const record = Effect.fnUntraced(function* (play: Play) {
    const { flow, theme } = play
    const { draft: folder, entries } = drafts[themes.indexOf(theme)] as (typeof drafts)[number]
    observer?.started(play)
    const madeFrom = inputsOf(source.digest, theme, flow)
    const { entry } = yield* recordFlow(flow, { program, theme, video, timeout, folder, madeFrom })
    entries.push(entry)
    observer?.ended(play, entry)
  })
  yield* Effect.forEach(plays, record, { concurrency: jobs, discard: true })
  const shared = {
    source: id,
    label,
    version: program.version,
    revision,
    capturedAt: new Date().toISOString(),
    catalog,
  }
  return yield* Effect.forEach(drafts, ({ theme, draft, entries }) => {
    const [name, themeFlags] = [themeLabel(theme), ["--theme", theme.path ?? theme.name, ...terminalFlags(theme)]]
    const own = { id: `${id}--${slug(name)}`, theme: name, flags: [...source.flags, ...themeFlags, ...flags] }
    const current = (flowId: string): Partial<Inputs> => {
      const flow = flows.find((each) => each.id === flowId)
      return flow ? inputsOf(source.digest, theme, flow) : { opencode: source.digest, theme: themeDigest(theme) }
    }
    const joined = joinParts(entries)
    return Effect.andThen(
      dropUnnamed(draft, entries, joined),
      publish(out, draft, { format: manifestFormat, ...own, ...shared, flows: joined }, current),
    )
  })
}, Effect.scoped)

/** Captures a set for each source and theme. A flow that fails is recorded in its set, and the others go on. */
export const capture = Effect.fnUntraced(function* (
  options: CaptureOptions,
): Effect.fn.Return<ReadonlyArray<CaptureSet>, ReadError | RenderError> {
  const { sources, video, observer } = options
  const chosen = yield* chooseFlows(options)
  // One shard of several may well have nothing to do.
  const asked = yield* chooseFlows({ ...options, shard: undefined })
  const named = yield* distinctThemes(options.themes)
  const themes = named.map((theme) => ({ ...theme, terminal: options.terminalColors }))
  for (const { program, label } of sources) yield* checkFit(asked, program.generation, label)
  for (const source of sources) for (const theme of named) yield* checkTheme(source, theme)
  if (video) yield* requireFfmpeg
  const playsOn = (source: Source): Array<Play> =>
    chosen
      .filter((flow) => fits(flow, source.program.generation))
      .flatMap((flow) => partsOf(flow, source.program.generation))
      .flatMap((flow) => themes.map((theme) => ({ source, flow, theme })))
  const plays = sources.map(playsOn)
  observer?.planned(plays.flat())
  const sets = yield* Effect.forEach(sources, (source, index) =>
    captureSource(source, plays[index] ?? [], themes, options),
  )
  return sets.flat()
})
