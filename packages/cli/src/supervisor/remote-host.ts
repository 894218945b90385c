import { appendFileSync } from "node:fs"
import { connect } from "node:net"
import { join } from "node:path"
import { setTimeout } from "node:timers/promises"
import { exportAll, exportTimeline, videoOf } from "@drive/driver/recording"
import type { Workspace } from "@drive/driver/workspace"
import { ConnectionClosed, describeExit, type FileSystemError, listFolder, Peer, spawnOwned } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { distFile } from "../dist.ts"
import { commandError } from "../errors.ts"
import { scriptLog } from "../paths.ts"
import type { ClientApi, Closed, ControlApi, HostApi, HostStatus, StartRequest } from "../protocol.ts"
import { closedOf, type Host } from "./host.ts"
import { resetProject } from "./project-snapshot.ts"
import type { Client } from "./serve.ts"

/** What a supervisor asks of the child that runs its script. */
export interface ScriptJob {
  readonly artifacts: string
  readonly request: StartRequest & { readonly script: string }
}

/** What the child answers beyond any host. */
export interface ScriptControlApi extends ControlApi {
  /** Ends the script, and answers once its finalizers have run. */
  interrupt(params: null): true
}

/** The child's one message: where it listens now that OpenCode is ready, or why it is not. */
export type ScriptReply =
  | {
      readonly socket: string
      readonly status: HostStatus
      readonly keepArtifacts: boolean
      readonly checkout?: string
    }
  | { readonly error: string }

/** How long a script's process may take to answer, and its finalizers to run, before it counts as stuck. */
const stuckMs = 5000

/** What a call gives, or undefined if the process is stuck. */
const unlessStuck = <A>(call: Promise<A>): Promise<A | undefined> =>
  Promise.race([call, setTimeout(stuckMs, undefined, { ref: false })])

/** Exports the timelines that a process which is gone left without a video. */
const salvage = (media: string): Effect.Effect<Closed, FileSystemError> =>
  Effect.flatMap(listFolder(media), (files) => {
    const timelines = files.filter((file) => file.endsWith(".jsonl") && !files.includes(videoOf(file)))
    return Effect.map(exportAll(timelines.map((file) => exportTimeline(join(media, file)))), closedOf)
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
  { layout, media }: Workspace,
  request: ScriptJob["request"],
  output: ClientApi["output"],
): Effect.fn.Return<Host, Error, Scope.Scope> {
  yield* resetProject(layout)
  const job: ScriptJob = { artifacts: layout.home, request }
  const { child, exit, end } = yield* spawnOwned([process.execPath, distFile("host/script.js"), JSON.stringify(job)], {
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  })
  // A full disk must not take the supervisor down.
  const log = (text: string): void =>
    Effect.runSync(Effect.ignore(Effect.try(() => appendFileSync(scriptLog(layout), text))))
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

  const peer = new Peer<ScriptControlApi, object>(connect(first.socket), {})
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
  const close = async (): Promise<Closed> => {
    const interrupted = await unlessStuck(peer.call("interrupt", null)).catch(() => undefined)
    const closed = interrupted && (await peer.call("close", null).catch(() => undefined))
    return closed ?? Effect.runPromise(Effect.andThen(end, salvage(media)))
  }
  return {
    checkout: first.checkout,
    serve: (client) => forward(first.socket, client, explained),
    control: {
      status: () =>
        unlessStuck(peer.call("status", null)).then(
          (status) => status ?? { ...first.status, status: "running" },
          async () => ({ ...first.status, status: "failed", error: await crashed() }),
        ),
      finished: () => peer.call("finished", null).catch(crashed),
      close: async () => ({ ...(await close()), kept: first.keepArtifacts ? layout.home : undefined }),
    },
  }
})
