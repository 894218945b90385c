import { existsSync } from "node:fs"
import { lockOf } from "@drive/driver"
import { liveHolder } from "@drive/process"
import * as Effect from "effect/Effect"
import { runningInstances } from "../client.ts"
import type { InstanceInfo } from "../protocol.ts"
import { readRecord, recordedNames } from "../registry.ts"
import { allArtifacts } from "../verbs/prune.ts"
import { ok, type Diagnosis, warning } from "./finding.ts"

function verdictOf({ name, status, pid, error = "" }: InstanceInfo): Diagnosis {
  if (status === "unresponsive")
    return warning(`"${name}" (pid ${pid}) does not answer.`, `opencode-drive stop --name ${name}`)
  if (status !== "failed") return ok(`"${name}" is ${status} (pid ${pid}).`)
  return warning(`"${name}" has failed: ${error.split("\n")[0]}`, `opencode-drive restart --name ${name}`)
}

/** The instances that run, those that died, and artifacts that nothing owns. */
export const examineInstances: Effect.Effect<ReadonlyArray<Diagnosis>, Error> = Effect.gen(function* () {
  const running = yield* runningInstances
  const verdicts = running.map(verdictOf)
  const named = new Set<string>()
  for (const name of yield* recordedNames) {
    const record = yield* readRecord(name)
    if (record === undefined) continue
    named.add(record.artifacts)
    if (running.some((info) => info.name === name)) continue
    const prune = `opencode-drive prune --name ${name}`
    // A supervisor that ends in good order removes its own log.
    if (record.log !== undefined && existsSync(record.log))
      verdicts.push(warning(`"${name}" is stale: its supervisor died. See: opencode-drive logs --name ${name}`, prune))
    else if (record.prepared) verdicts.push(ok(`"${name}" is prepared, and has not been started.`))
    else verdicts.push(warning(`"${name}" has stopped, and left ${record.artifacts}`, prune))
  }
  const unnamed = (yield* allArtifacts).filter((artifacts) => !named.has(artifacts) && existsSync(artifacts))
  const left = yield* Effect.filter(unnamed, (artifacts) =>
    Effect.map(liveHolder(lockOf(artifacts)), (holder) => !holder),
  )
  if (left.length > 0)
    verdicts.push(warning(`Runs that have ended left artifacts in ${left.length} folder(s).`, "opencode-drive prune"))
  return verdicts.length > 0 ? verdicts : [ok("None is running.")]
})
