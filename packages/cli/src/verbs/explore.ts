import { InvalidArgumentError } from "@commander-js/extra-typings"
import { parseTime } from "@drive/explore"
import * as Effect from "effect/Effect"
import { runMain } from "../run-main.ts"
import { countArgument, shardArgument } from "./flow-options.ts"
import { collect, examples, type Verbs } from "./verb.ts"

function seedArgument(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text)
  throw new InvalidArgumentError("Give a whole number from 0.")
}

function timeArgument(text: string): string {
  if (parseTime(text) !== undefined) return text
  throw new InvalidArgumentError("Give a time such as 90s, 5m or 1h.")
}

const command = Effect.promise(() => import("../explore.ts"))

export const exploreVerbs: Verbs = (program) => {
  program
    .command("explore")
    .description("use OpenCode at random, and write a failing program for each bug that turns up")
    .option("--plugin <path|package>", "load this plugin, and favour its commands; repeatable", collect)
    .option("--opencode <checkout|program|version>", "the OpenCode to explore (default: as for start)")
    .option("--time <time>", "how long to walk; what has been seen by then is still confirmed", timeArgument, "5m")
    .option("--walks <number>", "end after this many walks, if the time has not run out", countArgument)
    .option("--seed <number>", "the same seed gives the same choices (default: one at random)", seedArgument)
    .option("--shard <i/n>", "take one share of the seed's walks, as one job of a CI matrix", shardArgument)
    .option(
      "--jobs <number>",
      "how many instances run at once, at about 600 MB each (default: two a core, up to 8)",
      countArgument,
    )
    .option(
      "--ignore <check|text>",
      "leave out a check, or the faults whose message has this text; repeatable",
      collect,
    )
    .option("--out <dir>", "where to write the findings", "findings")
    .option("--json", "print the report as JSON")
    .addHelpText(
      "after",
      `${examples(
        "opencode-drive explore --plugin .",
        "opencode-drive explore --opencode ~/opencode --time 20m --seed 7 --shard 2/4",
      )}\n\nExit status: 1 for a finding, 2 for trouble.`,
    )
    .action((flags) => runMain(Effect.flatMap(command, ({ exploreCommand }) => exploreCommand(flags))))
}
