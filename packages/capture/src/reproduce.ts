import { extname } from "node:path"
import { defineScript, type Script } from "@drive/driver"
import { type Frame, frameText, serializeFrame } from "@drive/frame"
import type { Program } from "@drive/opencode"
import { type FileSystemError, writeAtomic } from "@drive/process"
import { type RenderError, renderPng } from "@drive/render"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { flowThrough, flowTo } from "./commands/follow.ts"
import { CaptureError } from "./errors.ts"
import { findAddress, type Flow, hasState } from "./flow.ts"
import { takeOverWorktree } from "./git/worktrees.ts"
import { playFlow } from "./play.ts"
import { flowOptions, stageFlow } from "./stage.ts"
import { normalizedScreen } from "./still.ts"
import { defaultTheme, type Theme } from "./theme.ts"

/** Which state to reach, and on what. */
export interface Reproduction {
  /** `flow/state`. */
  readonly address: string
  readonly program: Program
  readonly theme?: Theme | undefined
  readonly timeout?: number | undefined
}

const locate = (flows: ReadonlyArray<Flow>, { address, program }: Reproduction): ReturnType<typeof findAddress> =>
  Effect.filterOrFail(
    findAddress(flows, address),
    ({ flow, state }) => hasState(flow, state, program.generation),
    () =>
      new CaptureError({
        message: `${address} does not fit OpenCode ${program.version}, which is v${program.generation}.`,
      }),
  )

const warnOfUnexpected = (unexpected: string | undefined): Effect.Effect<void> =>
  unexpected === undefined
    ? Effect.void
    : Console.error(`The flow waited in vain for ${unexpected}. This is the screen that it came to.`)

/** Runs a flow as far as one state, and gives the frame that a capture would. */
export const reproduce = Effect.fnUntraced(function* (
  flows: ReadonlyArray<Flow>,
  options: Reproduction,
): Effect.fn.Return<Frame, unknown> {
  const { flow, state } = yield* locate(flows, options)
  const { program, theme = defaultTheme, timeout } = options
  const { screens, failure } = yield* playFlow(flowTo(flow, state), { program, theme, timeout })
  const screen = screens.find((each) => each.state === state) ?? (yield* Effect.fail(failure?.error))
  yield* warnOfUnexpected(screen.unexpected)
  return screen.frame
})

/** Writes a frame as a picture for `.png`, as text for `.txt`, and otherwise as a frame file. */
export function saveFrame(path: string, frame: Frame): Effect.Effect<void, FileSystemError | RenderError> {
  const extension = extname(path).toLowerCase()
  if (extension === ".png") return Effect.flatMap(renderPng(frame), (png) => writeAtomic(path, png))
  return writeAtomic(path, extension === ".txt" ? `${frameText(frame)}\n` : serializeFrame(frame))
}

/** A script that runs a flow as far as one state, saves that to `output` if there is one, and stays there. */
export const flowScript = Effect.fnUntraced(function* (
  flows: ReadonlyArray<Flow>,
  options: Reproduction & { readonly output?: string | undefined },
): Effect.fn.Return<Script, CaptureError> {
  const { flow: whole, state } = yield* locate(flows, options)
  const flow = flowThrough(whole, state)
  const { program, theme = defaultTheme, timeout, output } = options
  const startedAt = performance.now()
  return defineScript({
    ...flowOptions(flow, { theme, timeout }),
    run: Effect.fnUntraced(function* (context) {
      // The command that found this OpenCode ends once the state is reached, and the instance goes on.
      yield* Effect.forkScoped(takeOverWorktree(program.checkout))
      yield* stageFlow(flow, context, {
        generation: program.generation,
        bootMs: performance.now() - startedAt,
        atState: Effect.fnUntraced(function* (id, unexpected) {
          if (id !== state) return
          yield* warnOfUnexpected(unexpected)
          if (output !== undefined) yield* saveFrame(output, (yield* normalizedScreen(context.ui, flow.masks)).frame)
          yield* Effect.never
        }),
      })
    }),
  })
})
