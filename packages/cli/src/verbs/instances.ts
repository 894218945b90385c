import { existsSync } from "node:fs"
import { createFolders, newArtifacts } from "@drive/driver"
import { formatTable, listenPrivately } from "@drive/process"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { aimedAt, checkInstanceName, connectTo, inspect, noInstance, runningInstances } from "../client.ts"
import type { InstanceInfo } from "../protocol.ts"
import { claimName, readRecord, writeRecord } from "../registry.ts"
import { ask } from "../rpc.ts"
import { runMain } from "../run-main.ts"
import { awaitScript } from "./start.ts"
import { reportClosed, stopInstance } from "./stop.ts"
import { examples, nameOption, type Verbs } from "./verb.ts"
import { requireTerminal, view, viewerClient } from "./view.ts"

const preparedArtifacts = (name: string): Effect.Effect<string | undefined, Error> =>
  Effect.map(readRecord(name), (record) =>
    record?.prepared && existsSync(record.artifacts) ? record.artifacts : undefined,
  )

const init = Effect.fnUntraced(function* (name: string) {
  yield* claimName(yield* checkInstanceName(name), yield* listenPrivately((socket) => socket.destroy()))
  const artifacts = (yield* preparedArtifacts(name)) ?? (yield* newArtifacts)
  yield* createFolders(artifacts)
  yield* writeRecord(name, { artifacts, prepared: true })
  yield* Console.log(artifacts)
}, Effect.scoped)

const dir = Effect.fnUntraced(function* (name: string) {
  const artifacts = (yield* inspect(name))?.artifacts ?? (yield* preparedArtifacts(name))
  yield* artifacts === undefined ? noInstance(name) : Console.log(artifacts)
})

const restart = Effect.fnUntraced(function* (name: string, { detach, tuiOnly }: { detach?: true; tuiOnly?: true }) {
  const supervisor = yield* connectTo(name)
  yield* ask(supervisor, tuiOnly ? "restartTuis" : "restart", null)
  if (!detach && !tuiOnly) yield* awaitScript(supervisor, name)
  yield* Console.error(`Restarted ${tuiOnly ? "the TUI of " : ""}"${name}".`)
}, Effect.scoped)

const attach = Effect.fnUntraced(function* (
  name: string,
  { tui, interactive = false, fit = false }: { tui?: string; interactive?: boolean; fit?: boolean },
) {
  const supervisor = yield* connectTo(name, yield* viewerClient)
  yield* requireTerminal("attach")
  yield* view(supervisor, { tui, interactive, fit, restore: true })
}, Effect.scoped)

const table = (instances: ReadonlyArray<InstanceInfo>): string =>
  formatTable([
    ["NAME", "STATUS", "PID", "OPENCODE", "ARTIFACTS"],
    ...instances.map(({ name, status, pid, opencode, artifacts = "" }) => [
      name,
      status,
      String(pid),
      opencode?.version ?? "",
      artifacts,
    ]),
  ])

const list = (json: boolean): Effect.Effect<void, Error> =>
  Effect.flatMap(runningInstances, (instances) => {
    if (json) return Console.log(JSON.stringify(instances))
    return instances.length === 0 ? Console.error("No instance is running.") : Console.log(table(instances))
  })

const aimed = (name: string | undefined, act: (name: string) => Effect.Effect<unknown, Error>): void =>
  runMain(Effect.flatMap(aimedAt(name), act))

export const instanceVerbs: Verbs = (program) => {
  program
    .command("stop")
    .description("stop an instance and delete its artifact folder; screenshots and videos are kept")
    .addOption(nameOption())
    .action(({ name }) => aimed(name, (found) => Effect.flatMap(stopInstance(found), reportClosed)))
  program
    .command("restart")
    .description("restart an instance's OpenCode, and run its script again")
    .addOption(nameOption())
    .option("--detach", "do not wait for the script to end")
    .option("--tui-only", "restart only the TUI; the server, the open session and the script continue")
    .action(({ name, ...options }) => aimed(name, (found) => restart(found, options)))
  program
    .command("attach")
    .description("watch an instance in this terminal; Ctrl+] leaves it running")
    .addOption(nameOption())
    .option("--interactive", "pass your keys, pastes and mouse to it")
    .option("--fit", "give it this terminal's size until you leave")
    .option("--tui <name>", "watch another TUI, which a script launched under this name")
    .action(({ name, ...options }) => aimed(name, (found) => attach(found, options)))
  program
    .command("list")
    .description("list the running instances")
    .option("--json", "print an array of {name, status, pid, artifacts, opencode}")
    .action(({ json = false }) => runMain(list(json)))
  program
    .command("dir")
    .description("print an instance's artifact folder, which is its HOME and holds the project in files/")
    .addOption(nameOption())
    .action(({ name }) => aimed(name, dir))
  program
    .command("init")
    .description("create the artifact folder that a later start will use, and print it")
    .requiredOption("--name <name>", "the name that you will start it under")
    .addHelpText(
      "after",
      examples(
        "artifacts=$(opencode-drive init --name demo)",
        'cp -R ./my-project/. "$artifacts/files/"',
        "opencode-drive start --name demo",
      ),
    )
    .action(({ name }) => runMain(init(name)))
}
