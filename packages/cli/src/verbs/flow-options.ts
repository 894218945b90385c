// What the commands that run flows share.
import { pathToFileURL } from "node:url"
import { InvalidArgumentError, Option } from "@commander-js/extra-typings"
import * as Effect from "effect/Effect"
import type * as Host from "../catalog/main.ts"
import type { ScenarioFlags } from "../catalog/scenarios.ts"
import { distFile } from "../dist.ts"
import { handOver } from "../run-main.ts"
import { collect, existingFile } from "./verb.ts"

/** Reads the value of `--shard`. */
export function shardArgument(text: string): { readonly index: number; readonly count: number } {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(text) ? text.split("/").map(Number) : []
  if (index >= 1 && index <= count) return { index, count }
  throw new InvalidArgumentError("Give I/N with I from 1 to N, such as 2/4.")
}

/** Reads a flag's value as a whole number from 1. */
export function countArgument(text: string): number {
  if (/^[1-9]\d{0,6}$/.test(text)) return Number(text)
  throw new InvalidArgumentError("Give a whole number from 1.")
}

export const scenarios = (): Option<"--scenarios <file>"> =>
  new Option("--scenarios <file>", "run the flows that this module exports, in place of the built-in ones")

export const add = (): Option<"--add <file>", undefined, undefined, ReadonlyArray<string>> =>
  new Option("--add <file>", "also run the flows that this module exports; repeatable").argParser(collect)

export const jobs = (): Option<"--jobs <number>", undefined, undefined, number> =>
  new Option(
    "--jobs <number>",
    "how many flows run at once, at about 500 MB each (default: two a core, up to 8)",
  ).argParser(countArgument)

export const timeout = (): Option<"--timeout <ms>", undefined, undefined, number> =>
  new Option("--timeout <ms>", "the longest that a flow waits for any one thing (default: 30000)").argParser(
    countArgument,
  )

export const verdicts = (): Option<"--verdicts <file>"> =>
  new Option("--verdicts <file>", "a file saved with Share in a report; the changes that it accepts no longer fail")

/** Flows are users' TypeScript, so the commands that load them run in the bundle with the whole of Effect. */
export function withFlows(flags: ScenarioFlags, run: (commands: typeof Host.commands) => void): void {
  const files = Effect.forEach([flags.scenarios ?? [], flags.add ?? []].flat(), existingFile)
  const host = Effect.promise(() => import(pathToFileURL(distFile("host/catalog.js")).href) as Promise<typeof Host>)
  handOver(
    Effect.zipWith(
      files,
      host,
      (_, { commands }) =>
        () =>
          run(commands),
    ),
  )
}
