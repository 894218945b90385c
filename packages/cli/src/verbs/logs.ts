import { join } from "node:path"
import { Option } from "@commander-js/extra-typings"
import { openCodeLog } from "@drive/driver"
import { layoutOf } from "@drive/opencode"
import { awaitRelease, liveHolder } from "@drive/process"
import * as Effect from "effect/Effect"
import { aimedAt, noInstance } from "../client.ts"
import { LogReader } from "../log-reader.ts"
import { lockPath, scriptLog } from "../paths.ts"
import { type InstanceRecord, readRecord } from "../registry.ts"
import { runMain } from "../run-main.ts"
import { examples, nameOption, type Verbs } from "./verb.ts"

const sources = ["server", "tui", "script", "supervisor"] as const
type Source = (typeof sources)[number]

/** The logs come and go with restarts, and some of their folders too, so they are polled and not watched. */
const pollMs = 100

function pathsOf({ artifacts, log = "" }: InstanceRecord): Record<Source, string> {
  const layout = layoutOf(artifacts)
  return {
    server: join(layout.logs, "server.log"),
    tui: openCodeLog(layout.home),
    script: scriptLog(layout),
    supervisor: log,
  }
}

/** Waits until the reader has taken the text. One that has gone, as `head` does, ends the command. */
const write = (text: string): Effect.Effect<void> =>
  Effect.callback(
    (resume) => void process.stdout.write(text, (error) => (error ? process.exit(0) : resume(Effect.void))),
  )

const logs = Effect.fnUntraced(function* (name: string, { follow, source }: { follow?: true; source?: Source }) {
  const record = yield* readRecord(name)
  if (record === undefined || record.prepared) return yield* noInstance(name)
  const paths = pathsOf(record)
  const readers = (source === undefined ? sources : [source]).map((each) => {
    const prefix = source === undefined ? `${each.padEnd("server".length)} | ` : ""
    return new LogReader(paths[each], (lines) => write(lines.map((line) => `${prefix}${line}\n`).join("")))
  })
  const holder = follow ? yield* liveHolder(lockPath(name)) : undefined
  const stopped = holder && (yield* Effect.forkChild(awaitRelease(holder)))
  while (stopped !== undefined && stopped.pollUnsafe() === undefined) {
    for (const reader of readers) yield* reader.read()
    yield* Effect.sleep(pollMs)
  }
  for (const reader of readers) yield* Effect.andThen(reader.read(), reader.close())
})

export const logsVerbs: Verbs = (program) => {
  program
    .command("logs")
    .description("print an instance's logs and the output of its script")
    .addOption(nameOption())
    .option("-f, --follow", "keep printing, through restarts, until the instance stops")
    .addOption(new Option("--source <source>", "print only this log, with no prefix on its lines").choices(sources))
    .addHelpText(
      "after",
      examples("opencode-drive logs --name demo", "opencode-drive logs --name demo --follow --source script"),
    )
    .action(({ name, ...options }) => runMain(Effect.flatMap(aimedAt(name), (found) => logs(found, options))))
}
