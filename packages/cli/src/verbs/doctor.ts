import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import type { Finding } from "../doctor/finding.ts"
import { commandError } from "../errors.ts"
import { runMain } from "../run-main.ts"
import type { Verbs } from "./verb.ts"

const margin = " ".repeat(19)

const describe = ({ status, check, found, fix }: Finding): string =>
  `${status.padEnd(9)}${check.padEnd(10)}${[found, ...(fix ? [`Fix: ${fix}`] : [])].join("\n").replaceAll("\n", `\n${margin}`)}`

const doctor = Effect.fnUntraced(function* (json: boolean, fetch: boolean) {
  const { examine, fetchAll } = yield* Effect.promise(() => import("../doctor/checks.ts"))
  if (fetch) yield* fetchAll
  const findings = yield* examine
  yield* Console.log(json ? JSON.stringify(findings) : findings.map(describe).join("\n"))
  if (findings.some(({ status }) => status === "error")) yield* commandError("")
})

export const doctorVerbs: Verbs = (program) => {
  program
    .command("doctor")
    .description("check this machine and the instances on it, and say how to fix each problem")
    .option("--json", "print an array of {check, status, found, fix}")
    .option("--fetch", "first fetch OpenCode and the packages that Drive gets on first need, to work offline later")
    .action(({ json = false, fetch = false }) => runMain(doctor(json, fetch)))
}
