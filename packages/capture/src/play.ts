import { type DriverHandle, type Errors, keepFailure, openDriver, primaryTui, type ScriptContext } from "@drive/driver"
import type { Frame, Normalized } from "@drive/frame"
import { Signal } from "@drive/process"
import * as Cause from "effect/Cause"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Runnable } from "./build.ts"
import { CaptureError } from "./errors.ts"
import type { Flow } from "./flow.ts"
import type { TriedCommand } from "./manifest.ts"
import { defaultTimeoutMs, flowOptions, stageFlow } from "./stage.ts"
import { normalizedScreen } from "./still.ts"
import type { Theme } from "./theme.ts"

/** How to play a flow once. */
export interface PlayOptions extends Runnable {
  readonly theme: Theme
  readonly video?: boolean | undefined
  readonly timeout?: number | undefined
  /** Runs at each state. The flow waits for it. */
  readonly onScreen?: (screen: StateScreen, live: Live) => Effect.Effect<void, Errors.DriverError>
}

/** The instance that a flow is being played on. */
export interface Live {
  readonly handle: DriverHandle
  readonly context: ScriptContext
  /** Says that the play is not stuck. */
  progress(): void
}

/** The screen at one state. */
export interface StateScreen extends Normalized {
  readonly state: string
  /** For a state that the flow does not list. */
  readonly title?: string
  /** What the flow waited for in vain on its way here. */
  readonly unexpected: string | undefined
  /** The stretch of the recording that leads to it, if there is one. */
  readonly fromMs: number | undefined
  readonly toMs: number | undefined
}

/** What one play of a flow gave. */
export interface PlayResult {
  readonly screens: ReadonlyArray<StateScreen>
  readonly tried?: ReadonlyArray<TriedCommand>
  /** Why no command could be tried. */
  readonly untried?: string
  /** The timeline of its recording. */
  readonly timeline?: string | undefined
  readonly failure?:
    | {
        readonly error: unknown
        /** Whether OpenCode came as far as its prompt. */
        readonly started: boolean
        readonly screen: Frame | undefined
      }
    | undefined
}

/** A wait for a tool call or a gate has no deadline of its own. This fails when no checkpoint comes for a long time. */
const stalled = (progress: Signal, ms: number): Effect.Effect<never, CaptureError> =>
  Effect.forever(
    Effect.timeoutOrElse(progress.next, {
      duration: ms,
      orElse: () => new CaptureError({ message: `The flow came to no checkpoint in ${ms / 1000} s.` }),
    }),
  )

const perform = Effect.fnUntraced(function* (
  flow: Flow,
  handle: DriverHandle,
  { program, timeout = defaultTimeoutMs, onScreen }: PlayOptions,
  played: { readonly screens: Array<StateScreen>; started: boolean },
): Effect.fn.Return<void, unknown, Scope.Scope> {
  const launchedAt = performance.now()
  const context = yield* handle.launch
  const { tui } = context
  const bootMs = performance.now() - launchedAt
  played.started = true
  const progress = new Signal()
  const now = tui.recording?.mark("") ?? Effect.undefined
  // The boot is left out, since the screen is blank for most of it.
  const startMs = yield* now
  const atState = Effect.fnUntraced(function* (state: string, unexpected: string | undefined) {
    const times = { fromMs: played.screens.at(-1)?.toMs ?? startMs, toMs: yield* now }
    const screen = { state, unexpected, ...times, ...(yield* normalizedScreen(tui.ui, flow.masks)) }
    yield* onScreen?.(screen, { handle, context, progress: () => progress.notify() }) ?? Effect.void
    played.screens.push(screen)
    progress.notify()
  })
  yield* Effect.raceFirst(
    handle.guard(stageFlow(flow, context, { generation: program.generation, bootMs, atState })),
    stalled(progress, 2 * timeout),
  )
})

/** Keeps the evidence of a flow that failed, and says where. OpenCode ends first, which flushes its log. */
function leaveTrace({ id }: Flow, handle: DriverHandle, cause: Cause.Cause<unknown>): Effect.Effect<void> {
  return Effect.matchEffect(Effect.andThen(handle.close, keepFailure(handle.instance, handle.screens(), cause)), {
    onSuccess: (path) => Console.error(`Trace of the failed flow ${id}: ${path}`),
    onFailure: ({ message }) => Console.error(`The trace of the failed flow ${id} was not kept. ${message}`),
  })
}

/**
 * Plays a flow on a fresh instance, which starts in the theme: a TUI that is switched to one does not redraw all of
 * itself. A failure is part of the result, with the states that came before it.
 */
export const playFlow = (flow: Flow, options: PlayOptions): Effect.Effect<PlayResult> =>
  Effect.gen(function* () {
    const { program, video } = options
    const played = { screens: new Array<StateScreen>(), started: false }
    const opened = yield* Effect.exit(openDriver(flowOptions(flow, options), { program, tui: { recording: video } }))
    const exit = yield* Effect.exit(Effect.flatMap(opened, (run) => Effect.scoped(perform(flow, run, options, played))))
    const handle = opened._tag === "Success" ? opened.value : undefined
    // The capture exports the video itself, with pauses at the states, so the instance need not.
    const timeline = yield* Effect.orElseSucceed(
      handle?.tuis.recorders[0]?.api.stop() ?? Effect.undefined,
      () => undefined,
    )
    const { screens, started } = played
    if (exit._tag === "Success") return { screens, timeline }
    const failure = { error: Cause.squash(exit.cause), started, screen: handle?.screens().get(primaryTui) }
    if (handle !== undefined) yield* leaveTrace(flow, handle, exit.cause)
    return { screens, timeline, failure }
  }).pipe(Effect.scoped)
