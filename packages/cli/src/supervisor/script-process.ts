import { appendFileSync } from "node:fs"
import { connect } from "node:net"
import { join } from "node:path"
import { exportAll, exportTimeline, MediaFolder, videoOf } from "@drive/driver"
import { layoutOf } from "@drive/opencode"
import { describeExit, type FileSystemError, listFolder, Peer, spawnOwned } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { distFile } from "../dist.ts"
import { commandError, NoAnswerError } from "../errors.ts"
import { scriptLog } from "../paths.ts"
import { usersBun } from "../programs/bun.ts"
import type { ClientApi, Closed, ControlApi, HostApi, HostStatus, StartRequest } from "../protocol.ts"
import { ask, type Service } from "../rpc.ts"
import { closedOf, type Host } from "./host.ts"
import { resetProject } from "./project-snapshot.ts"
import type { Client } from "./serve.ts"

/** What a supervisor asks of the child that runs its script. */
export interface ScriptJob {
  readonly artifacts: string
  readonly request: StartRequest & { readonly script: string }
}

/** The child's one message: where it listens now that OpenCode is ready, or why it is not. */
export type ScriptReply =
  | (Pick<Host, "checkout" | "keepArtifacts"> & { readonly socket: string; readonly status: HostStatus })
  | { readonly error: string }

/** How long a script's process may take to answer, and its finalizers to run, before it counts as stuck. */
const stuckMs = 5000

/** Exports the timelines that a process which is gone left without a video. */
const salvage = ({ path }: MediaFolder): Effect.Effect<Closed, FileSystemError> =>
  Effect.flatMap(listFolder(path), (files) => {
    const timelines = files.filter((file) => file.endsWith(".jsonl") && !files.includes(videoOf(file)))
    return Effect.map(exportAll(timelines.map((file) => exportTimeline(join(path, file)))), closedOf)
  })

/** Passes one client's calls to the child, over a connection that lasts as long as the client's. */
function forward(socket: string, client: Client, crash: Effect.Effect<string>): Service<HostApi> {
  const child = new Peer<HostApi, Pick<ClientApi, "show">>(connect(socket), {
    show: (ansi) => client.call("show", ansi),
  })
  client.socket.once("close", () => child.socket.destroy())
  const explained = Effect.catch((error: Error) =>
    error instanceof NoAnswerError ? Effect.flatMap(crash, commandError) : Effect.fail(error),
  )
  return {
    run: (batch) => explained(ask(child, "run", batch)),
    attach: (request) => explained(ask(child, "attach", request)),
    restartTuis: () => explained(ask(child, "restartTuis", null)),
    input: (data) => Effect.sync(() => void child.notify("input", data)),
    resize: (size) => Effect.sync(() => void child.notify("resize", size)),
  }
}

/** Opens a script's host in a child, so that each run loads fresh code and a crash spares the supervisor. */
export const openHostInChild = Effect.fnUntraced(function* (
  job: ScriptJob,
  output: ClientApi["output"],
): Effect.fn.Return<Host, Error, Scope.Scope> {
  const layout = layoutOf(job.artifacts)
  yield* resetProject(layout)
  const { child, exit, end } = yield* spawnOwned(
    [usersBun() ?? process.execPath, distFile("host/script.js"), JSON.stringify(job)],
    {
      stdio: ["ignore", "pipe", "pipe", "ipc"],
    },
  )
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
      `The script's process ended with ${describeExit(status)}. See: opencode-drive logs --name ${job.request.name}`,
  )
  const reply = yield* Effect.callback<ScriptReply>((resume) => {
    child.once("message", (message: ScriptReply) => resume(Effect.succeed(message)))
    child.once("close", () => resume(Effect.map(crash, (error) => ({ error }))))
  })
  if ("error" in reply) {
    log(`${reply.error}\n`)
    return yield* commandError(reply.error)
  }

  const { socket, status, ...facts } = reply
  const peer = new Peer<ControlApi, object>(connect(socket), {})
  // Nobody waits for a run that --watch or --detach began, so the log is the only place that tells how it ended.
  peer.call("finished", null).then(
    (error) => setImmediate(log, `${error ?? "The script has finished."}\n`),
    () => {},
  )
  return {
    ...facts,
    serve: (client) => forward(socket, client, crash),
    control: {
      status: () =>
        ask(peer, "status", null).pipe(
          Effect.timeoutOrElse({
            duration: stuckMs,
            orElse: () => Effect.succeed({ ...status, status: "running" } as const),
          }),
          Effect.catch(() => Effect.map(crash, (error) => ({ ...status, status: "failed", error }) as const)),
        ),
      finished: () => Effect.catch(ask(peer, "finished", null), () => crash),
      reloadTuis: (paths) => ask(peer, "reloadTuis", paths),
      interrupt: () => Effect.catch(Effect.timeout(ask(peer, "interrupt", null), stuckMs), () => Effect.asVoid(end)),
      close: (how) =>
        Effect.catch(ask(peer, "close", how), () => Effect.andThen(end, salvage(new MediaFolder(job.artifacts)))),
    },
  }
})
