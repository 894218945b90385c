import { type DriverError, LifecycleError } from "@drive/driver/errors"
import { type Instance, primaryTui } from "@drive/driver/instance"
import type { OpenTui } from "@drive/driver/tuis"
import { openViewer, type Viewer } from "@drive/driver/visible"
import type { Viewport } from "@drive/frame"
import type { Handlers, Peer } from "@drive/process"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Latch from "effect/Latch"
import type * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import type { AttachRequest, ClientApi, HostApi, Printed } from "../protocol.ts"
import type { Chapter } from "../record/chapter.ts"
import { printOutcomes, runSteps } from "../table/batch.ts"
import type * as Parser from "../table/parse.ts"
import { answer } from "./answer.ts"
import type { Relauncher } from "./relaunch.ts"

/** The table's schemas are a third of the supervisor's code, and `start` should not wait for them. */
const parseBatch = (args: ReadonlyArray<string>, cwd: string): ReturnType<typeof Parser.parseBatch> =>
  Effect.flatMap(
    Effect.promise(() => import("../table/parse.ts")),
    (parser) => parser.parseBatch(args, cwd),
  )

/** The far end of a connection, as its server sees it. */
export type Client = Pick<Peer<ClientApi, object>, "socket" | "call" | "notify">

/** The TUI of that name, or with none given the primary one, or else the first that is open. */
const tuiNamed = ({ tuis: { open } }: Instance, name: string | undefined): OpenTui | undefined =>
  name === undefined ? (open.get(primaryTui) ?? [...open.values()][0]) : open.get(name)

const findTui = (instance: Instance, name: string | undefined): Effect.Effect<OpenTui, DriverError> =>
  Effect.suspend(() => {
    const found = tuiNamed(instance, name)
    if (found !== undefined) return Effect.succeed(found)
    const open = [...instance.tuis.open.keys()]
    return new LifecycleError({
      message: open.length === 0 ? "No TUI is open." : `No TUI is called "${name}". Open: ${open.join(", ")}.`,
    })
  })

/** Gives each client of an instance its handlers. What they send is written into `chapter`. */
export function serveInstance(
  instance: Instance,
  relauncher: Relauncher,
  chapter?: Chapter,
): (client: Client) => Handlers<HostApi> {
  const turn = Semaphore.makeUnsafe(1)
  const tuisUp = Latch.makeUnsafe(true)
  const relaunch = Effect.andThen(relauncher.relaunch, chapter?.relaunched ?? Effect.void)
  const restartTuis = turn.withPermit(Effect.ensuring(Effect.andThen(tuisUp.close, relaunch), tuisUp.open))

  const send = ({ args, cwd }: Parameters<HostApi["send"]>[0]): Effect.Effect<Printed> =>
    Effect.flatMap(parseBatch(args, cwd), ({ steps, json, tui }) => {
      const chosen = Effect.map(tuisUp.whenOpen(findTui(instance, tui)), (found) => found.tui)
      const target = { llm: instance.capabilities.llm, tui: chosen }
      const run = Effect.map(runSteps(target, chapter?.noting(steps) ?? steps), (outcomes) =>
        printOutcomes(outcomes, json),
      )
      // A batch that only looks or waits must not hold up the one whose input it waits for.
      return steps.some(({ command }) => command.acts) ? turn.withPermit(run) : run
    }).pipe(Effect.catch(({ message, code }) => Effect.succeed({ stdout: "", stderr: `${message}\n`, code })))

  const loans = new Map<string, { readonly own: Viewport; viewers: number }>()
  /** The last viewer to leave gives a TUI, or the one launched in its place, the size that the first found. */
  const borrowSize = ({ tui: { name }, channel }: OpenTui): Effect.Effect<void, never, Scope.Scope> => {
    const loan = loans.get(name) ?? { own: channel.terminal.screen.viewport, viewers: 0 }
    loans.set(name, loan)
    loan.viewers++
    const giveBack = Effect.suspend(() => {
      if (--loan.viewers > 0) return Effect.void
      loans.delete(name)
      return Effect.ignore(tuiNamed(instance, name)?.channel.terminal.resize(loan.own) ?? Effect.void)
    })
    return Effect.addFinalizer(() => tuisUp.whenOpen(giveBack))
  }

  return (client) => {
    let viewer: Viewer | undefined
    const attach = Effect.fnUntraced(function* ({ tui, fit, restore, size, again }: AttachRequest) {
      yield* tuisUp.await
      if (tui === undefined || again)
        yield* instance.backend.guard(instance.tuis.changes.until(() => tuiNamed(instance, tui)))
      const found = yield* findTui(instance, tui)
      const { terminal } = found.channel
      if (fit && restore) yield* borrowSize(found)
      viewer = yield* openViewer(terminal, { fit, show: (ansi) => Effect.tryPromise(() => client.call("show", ansi)) })
      viewer.resize(size)
      const ended = yield* instance.backend.guard(Effect.flip(terminal.ended))
      if (instance.tuis.open.get(found.tui.name) !== found) return "replaced" as const
      return ended.status.code === 0 ? ("quit" as const) : yield* ended
    }, Effect.scoped)
    return {
      send: (params) => answer(client.socket, send(params)),
      attach: (params) => answer(client.socket, attach(params)),
      // It goes on if the client hangs up, which would otherwise leave no TUI.
      restartTuis: () => answer(client.socket, Effect.flatMap(Effect.forkDetach(restartTuis), Fiber.join)),
      input: (data) => viewer?.input(Buffer.from(data, "base64")),
      resize: (size) => viewer?.resize(size),
    }
  }
}
