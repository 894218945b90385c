import { appendFileSync, cpSync, existsSync } from "node:fs"
import { connect } from "node:net"
import { join } from "node:path"
import type { Workspace } from "@drive/driver/workspace"
import type { Layout } from "@drive/opencode"
import {
  ConnectionClosed,
  describeExit,
  type FileSystemError,
  Peer,
  removeInside,
  spawnOwned,
  tryFile,
} from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { distFile } from "../dist.ts"
import { commandError } from "../errors.ts"
import { scriptLog } from "../paths.ts"
import type { ClientApi, ControlApi, HostApi, HostStatus, StartRequest } from "../protocol.ts"
import type { Host } from "./host.ts"
import type { Client } from "./serve.ts"

/** What a supervisor asks of the child that runs its script. */
export interface ScriptJob {
  readonly artifacts: string
  readonly request: StartRequest & { readonly script: string }
}

/** The child's one message: where it listens now that OpenCode is ready, or why it is not. */
export type ScriptReply = { readonly socket: string; readonly status: HostStatus } | { readonly error: string }

/** Each run of a script starts from the project as it was before the first. */
const resetProject = Effect.fnUntraced(function* ({
  project,
  drive,
  home,
}: Layout): Effect.fn.Return<void, FileSystemError> {
  const original = join(drive, "files-at-start")
  const copy = (from: string, to: string): Effect.Effect<void, FileSystemError> =>
    tryFile("copy", from, () => cpSync(from, to, { recursive: true, verbatimSymlinks: true }))
  if (!existsSync(original)) return yield* copy(project, original)
  yield* removeInside(home, project)
  yield* copy(original, project)
})

/** Passes one client's calls to the child, over a connection that lasts as long as the client's. */
function forward(
  socket: string,
  client: Client,
  explained: <A>(call: Promise<A>) => Promise<A>,
): ReturnType<Host["serve"]> {
  const child = new Peer<HostApi, Pick<ClientApi, "show">>(connect(socket), {
    show: (ansi) => client.call("show", ansi),
  })
  client.socket.once("close", () => child.socket.destroy())
  return {
    send: (params) => explained(child.call("send", params)),
    attach: (params) => explained(child.call("attach", params)),
    restartTuis: () => explained(child.call("restartTuis", null)),
    input: (data) => void child.notify("input", data),
    resize: (size) => void child.notify("resize", size),
  }
}

/** Runs a script in a child, so that each run loads fresh code and a crash spares the supervisor. */
export const openRemoteHost = Effect.fnUntraced(function* (
  { layout }: Workspace,
  request: ScriptJob["request"],
  output: ClientApi["output"],
): Effect.fn.Return<Host, Error, Scope.Scope> {
  yield* resetProject(layout)
  const job: ScriptJob = { artifacts: layout.home, request }
  const { child, exit } = yield* spawnOwned([process.execPath, distFile("host/script.js"), JSON.stringify(job)], {
    stdio: ["ignore", "pipe", "pipe", "ipc"],
    graceMs: 10_000,
  })
  const log = (text: string): void => appendFileSync(scriptLog(layout), text)
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream]?.setEncoding("utf8").on("data", (text: string) => {
      output({ stream, text })
      log(text)
    })
  }
  const crash = Effect.map(
    exit,
    (status) =>
      `The script's process ended with ${describeExit(status)}. See: opencode-drive logs --name ${request.name}`,
  )
  const first = yield* Effect.callback<ScriptReply>((resume) => {
    child.once("message", (message: ScriptReply) => resume(Effect.succeed(message)))
    child.once("close", () => resume(Effect.map(crash, (error) => ({ error }))))
  })
  if ("error" in first) {
    log(`${first.error}\n`)
    return yield* commandError(first.error)
  }

  const peer = new Peer<ControlApi, object>(connect(first.socket), {})
  // Nobody waits for a run that --watch or --detach began, so the log is the only place that tells how it ended.
  peer.call("finished", null).then(
    (error) => setImmediate(log, `${error ?? "The script has finished."}\n`),
    () => {},
  )
  const crashed = (): Promise<string> => Effect.runPromise(crash)
  const explained = <A>(call: Promise<A>): Promise<A> =>
    call.catch(async (cause: unknown) =>
      Promise.reject(cause instanceof ConnectionClosed ? new Error(await crashed()) : cause),
    )
  return {
    serve: (client) => forward(first.socket, client, explained),
    control: {
      status: () =>
        peer.call("status", null).catch(async () => ({ ...first.status, status: "failed", error: await crashed() })),
      finished: () => peer.call("finished", null).catch(crashed),
      close: () => peer.call("close", null).catch(() => ({ recordings: [], errors: [] })),
    },
  }
})
