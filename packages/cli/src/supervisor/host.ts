import { type Instance, openInstance, primaryTui } from "@drive/driver/instance"
import type { Exports } from "@drive/driver/recording"
import type { Workspace } from "@drive/driver/workspace"
import type { JsonObject } from "@drive/opencode"
import type { Handlers } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Closed, ControlApi, HostApi, HostStatus, StartRequest } from "../protocol.ts"
import type { Journal } from "../record/journal.ts"
import { Relauncher } from "./relaunch.ts"
import { standardReply } from "./standard-reply.ts"
import { type Client, serveInstance } from "./serve.ts"

/** One run of an instance's OpenCode, from a start or a restart to the next, in the supervisor or in a child of it. */
export interface Host {
  readonly control: Handlers<ControlApi>
  readonly serve: (client: Client) => Handlers<HostApi>
  /** The checkout that OpenCode runs from, which a script may have chosen. */
  readonly checkout: string | undefined
}

/** The TUI settings that the flags of `start` ask for. */
export const tuiConfigOf = ({ theme }: StartRequest): JsonObject => (theme === undefined ? {} : { theme })

/** What became of some recordings, as a client is told it. */
export const closedOf = ({ recordings, errors }: Exports): Closed => ({
  recordings,
  errors: errors.map(({ message }) => message),
})

/** Ends an instance, and tells what became of its recordings. */
export const closeInstance = (instance: Instance): Effect.Effect<Closed> => Effect.map(instance.close, closedOf)

/** How an instance is doing, script aside. */
export function statusOf({ backend, tuis }: Instance): HostStatus {
  const { version, command } = backend.program
  const alive = backend.guard(tuis.open.get(primaryTui)?.channel.terminal.alive ?? Effect.void)
  const error = Effect.runSync(Effect.match(alive, { onSuccess: () => undefined, onFailure: ({ message }) => message }))
  return { status: error === undefined ? "ready" : "failed", error, opencode: { version, command } }
}

/** Launches OpenCode with no script. */
export const openPlainHost = Effect.fnUntraced(function* (
  workspace: Workspace,
  request: StartRequest,
  journal: Journal,
): Effect.fn.Return<Host, Error, Scope.Scope> {
  const beginChapter = yield* journal.prepare(request, workspace.layout)
  const live = { program: request.program, fallback: standardReply, tuiConfig: tuiConfigOf(request) }
  const instance = yield* openInstance(workspace, {}, live)
  yield* instance.launch({ viewport: request.viewport, recording: request.record })
  const chapter = beginChapter && (yield* beginChapter(instance))
  return {
    checkout: instance.backend.program.checkout,
    serve: serveInstance(instance, new Relauncher(instance), chapter),
    control: {
      status: () => statusOf(instance),
      finished: () => null,
      close: () => Effect.runPromise(Effect.andThen(chapter?.end ?? Effect.void, closeInstance(instance))),
    },
  }
})
