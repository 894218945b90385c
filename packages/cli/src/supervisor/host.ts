import type { DriverError } from "@drive/driver/errors"
import { type Instance, openInstance, primaryTui } from "@drive/driver/instance"
import type { Workspace } from "@drive/driver/workspace"
import { Llm, type LlmRequest } from "@drive/llm"
import type { JsonObject } from "@drive/opencode"
import type { Handlers } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Closed, ControlApi, HostApi, HostStatus, StartRequest } from "../protocol.ts"
import { type Client, serveInstance } from "./serve.ts"

/** One run of an instance's OpenCode, from a start or a restart to the next, in the supervisor or in a child of it. */
export interface Host {
  readonly control: Handlers<ControlApi>
  readonly serve: (client: Client) => Handlers<HostApi>
}

/** The TUI settings that the flags of `start` ask for. */
export const tuiConfigOf = ({ theme }: StartRequest): JsonObject => (theme === undefined ? {} : { theme })

/** Ends an instance, and tells what became of its recordings. */
export const closeInstance = (instance: Instance): Effect.Effect<Closed> =>
  Effect.match(instance.close, {
    onSuccess: (recordings) => ({ recordings, errors: [] }),
    onFailure: ({ message }) => ({ recordings: [], errors: [message] }),
  })

/** How an instance is doing, script aside. */
export function statusOf({ backend, tuis }: Instance): HostStatus {
  const { version, command } = backend.program
  const alive = backend.guard(tuis.open.get(primaryTui)?.channel.terminal.alive ?? Effect.void)
  const error = Effect.runSync(Effect.match(alive, { onSuccess: () => undefined, onFailure: ({ message }) => message }))
  return { status: error === undefined ? "ready" : "failed", error, opencode: { version, command } }
}

/** What a live instance's model says when nothing is queued. OpenCode insists on this heading in a summary. */
const standardReply = ({ kind }: LlmRequest): ReadonlyArray<Llm.Output> => [
  Llm.text(kind === "compaction" ? "## Objective\nA simulated summary." : "This is a simulated reply."),
]

/** Launches OpenCode with no script. */
export const openPlainHost = Effect.fnUntraced(function* (
  workspace: Workspace,
  request: StartRequest,
): Effect.fn.Return<Host, DriverError, Scope.Scope> {
  const live = { program: request.program, fallback: standardReply, tuiConfig: tuiConfigOf(request) }
  const instance = yield* openInstance(workspace, {}, live)
  yield* instance.launch({ viewport: request.viewport, recording: request.record })
  return {
    serve: serveInstance(instance),
    control: {
      status: () => statusOf(instance),
      finished: () => null,
      close: () => Effect.runPromise(closeInstance(instance)),
    },
  }
})
