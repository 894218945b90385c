import { availableParallelism } from "node:os"
import { didYouMean } from "@drive/opencode"
import { requireFfmpeg, type RenderError } from "@drive/render"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { checkThemes } from "./check-themes.ts"
import { writeFlow } from "./entry.ts"
import { CaptureError } from "./errors.ts"
import { type Flow, statesOf } from "./flow.ts"
import { type FlowEntry, manifestFormat } from "./manifest.ts"
import { playFlow } from "./play.ts"
import { openDraft, publish } from "./publish.ts"
import type { CaptureSet, ReadError } from "./sets.ts"
import { slug, type Source } from "./source.ts"
import type { Theme } from "./theme.ts"

/** One play of a flow, as a progress display hears of it. */
export interface Play {
  readonly source: Source
  readonly flow: Flow
  readonly themes: ReadonlyArray<Theme>
}

/** Hears how a capture goes. */
export interface CaptureObserver {
  planned(plays: ReadonlyArray<Play>): void
  started(play: Play): void
  ended(play: Play, entry: FlowEntry): void
}

/** What to capture, and where to. */
export interface CaptureOptions {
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
  readonly observer?: CaptureObserver | undefined
}

/** A flow spends about half of its time waiting for a still screen. Each takes about 400 MB, hence the bound. */
export const defaultJobs = (): number => Math.min(2 * availableParallelism(), 8)

const fits = (flow: Flow, { program }: Source): boolean => statesOf(flow, program.generation).length > 0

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
    .toSorted((a, b) => statesOf(b).length - statesOf(a).length)
  return Effect.succeed(chosen.filter((_, index) => shard === undefined || index % shard.count === shard.index - 1))
}

/** One play serves all themes, by switching, except where that would not draw what a boot in the theme does. */
function playsOf(source: Source, flow: Flow, themes: ReadonlyArray<Theme>, video = false): Array<Play> {
  // On v1, a picker that is open during a switch is not drawn as it is after a boot.
  const switches = source.program.generation === 2 && flow.liveThemes !== false && !video
  // `system` is made from the terminal's palette, which the TUI asks for only after it has switched.
  const shared = themes.filter(({ name }) => switches && name !== "system")
  const groups = [shared, ...themes.filter((theme) => !shared.includes(theme)).map((theme) => [theme])]
  return groups.filter((group) => group.length > 0).map((group) => ({ source, flow, themes: group }))
}

const captureSource = Effect.fnUntraced(function* (
  source: Source,
  plays: ReadonlyArray<Play>,
  themes: ReadonlyArray<Theme>,
  { flows, out, jobs = defaultJobs(), video, timeout, observer }: CaptureOptions,
): Effect.fn.Return<Array<CaptureSet>, ReadError | RenderError, Scope.Scope> {
  const { id, label, revision, program } = source
  const sets = yield* Effect.forEach(themes, (theme) =>
    Effect.map(openDraft(out), (draft) => ({ theme, draft, entries: new Array<FlowEntry>() })),
  )
  const run = Effect.fnUntraced(function* (play: Play) {
    observer?.started(play)
    const take = yield* playFlow(play.flow, { program, themes: play.themes, video, timeout })
    const [first] = yield* Effect.forEach(
      sets.filter(({ theme }) => play.themes.includes(theme)),
      ({ theme, draft, entries }) =>
        Effect.tap(writeFlow(draft, play.flow, take, theme.name), (entry) => Effect.sync(() => entries.push(entry))),
    )
    if (first !== undefined) observer?.ended(play, first)
  })
  yield* Effect.forEach(plays, run, { concurrency: jobs, discard: true })
  const shared = {
    source: id,
    label,
    version: program.version,
    revision,
    capturedAt: new Date().toISOString(),
    catalog: flows.filter((flow) => fits(flow, source)).map((flow) => flow.id),
  }
  return yield* Effect.forEach(sets, ({ theme: { name }, draft, entries }) =>
    publish(out, draft, { format: manifestFormat, id: `${id}--${slug(name)}`, theme: name, ...shared, flows: entries }),
  )
}, Effect.scoped)

/** Captures a set for each source and theme. A flow that fails is recorded in its set, and the others go on. */
export const capture = Effect.fnUntraced(function* (
  options: CaptureOptions,
): Effect.fn.Return<ReadonlyArray<CaptureSet>, ReadError | RenderError> {
  const { sources, video, observer } = options
  const chosen = yield* chooseFlows(options)
  // One shard of several may well have nothing to do.
  const asked = yield* chooseFlows({ ...options, shard: undefined })
  const idle = sources.find((source) => !asked.some((flow) => fits(flow, source)))
  if (idle !== undefined)
    return yield* new CaptureError({
      message: `None of these flows fits ${idle.label}, which is v${idle.program.generation}. A flow names those that it fits in "generations".`,
    })
  const themes = yield* checkThemes(sources, options.themes ?? [])
  if (video) yield* requireFfmpeg
  const plays = sources.flatMap((source) =>
    chosen.filter((flow) => fits(flow, source)).flatMap((flow) => playsOf(source, flow, themes, video)),
  )
  observer?.planned(plays)
  const sets = yield* Effect.forEach(sources, (source) =>
    captureSource(
      source,
      plays.filter((play) => play.source === source),
      themes,
      options,
    ),
  )
  return sets.flat()
})
