// The child of a supervisor in which a script and its OpenCode run.
import { workspaceAt } from "@drive/driver/workspace"
import { listenPrivately, Peer } from "@drive/process"
import * as Effect from "effect/Effect"
import { explain } from "../programs/explain.ts"
import type { ClientApi, HostApi } from "../protocol.ts"
import { runMain } from "../run-main.ts"
import type { ScriptControlApi, ScriptJob, ScriptReply } from "./remote-host.ts"
import { openScriptHost } from "./script-host.ts"

const reply = (message: ScriptReply): void => void process.send?.(message)

const main = Effect.gen(function* () {
  const { artifacts, request } = JSON.parse(process.argv[2] ?? "") as ScriptJob
  const host = yield* openScriptHost(workspaceAt(artifacts), request)
  const socket = yield* listenPrivately(
    (connection) =>
      new Peer<ClientApi, HostApi & ScriptControlApi>(connection, (client) => ({
        ...host.serve(client),
        ...host.control,
      })),
  )
  reply({
    socket,
    keepArtifacts: host.keepArtifacts,
    checkout: host.checkout,
    status: yield* Effect.promise(async () => host.control.status(null)),
  })
  return yield* Effect.never
})

runMain(Effect.scoped(main), (cause) => {
  reply({ error: explain(cause) })
  return ""
})
