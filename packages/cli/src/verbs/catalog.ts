import { resolve } from "node:path"
import { Option } from "@commander-js/extra-typings"
import * as Effect from "effect/Effect"
import { usageError } from "../errors.ts"
import { runMain } from "../run-main.ts"
import { add, jobs, scenarios, shardArgument, timeout, verdicts, withFlows } from "./flow-options.ts"
import { terminalColors } from "./terminal-colors.ts"
import { collect, examples, type Verbs } from "./verb.ts"

const out = () => new Option("--out <dir>", "the folder of sets").default("captures")
const fresh = () => new Option("--fresh", "install a revision's dependencies again, even if they are cached")

const sets = Effect.promise(() => import("../catalog/sets.ts"))

const flowVerbs: Verbs = (program) => {
  program
    .command("capture")
    .description("run flows and save their screens, as one set for each OpenCode and theme")
    .addOption(scenarios())
    .addOption(add())
    .option(
      "--opencode <checkout|program|version>",
      "the OpenCode to capture; repeatable (default: the pinned release)",
      collect,
    )
    .option(
      "--revision <name>",
      "a revision of the checkout, or A...B for both B and the commit where it left A; repeatable (default: origin/v2)",
      collect,
    )
    .option("--theme <name|file>", "the theme to capture in; repeatable (default: opencode)", collect)
    .addOption(terminalColors())
    .option("--flow <id>", "run only this flow, and keep the set's others; repeatable", collect)
    .addOption(jobs())
    .option("--shard <i/n>", "run one share of the flows, for merge to join", shardArgument)
    .option("--video", "also record an MP4 of each flow, which pauses at each state")
    .addOption(out())
    .addOption(fresh())
    .addOption(timeout())
    .addHelpText(
      "after",
      examples(
        "opencode-drive capture --theme nord --theme ./mine.json",
        "opencode-drive capture --opencode ~/opencode --revision origin/v2 --revision HEAD",
      ),
    )
    .action((flags) => withFlows(flags, (commands) => commands.capture(flags)))
  program
    .command("reproduce")
    .description("run a flow as far as one state, and save that screen or leave OpenCode running there")
    .argument("<address>", "the state, as flow/state")
    .addOption(scenarios())
    .addOption(add())
    .option("-o, --output <file>", "where to save the screen: a picture for .png, text for .txt, or else a frame file")
    .option("--keep <name>", "leave OpenCode running as an instance of this name, for send and stop")
    .option(
      "--opencode <checkout|program|version>",
      "the OpenCode to run; a checkout runs with its uncommitted work (default: the pinned release)",
    )
    .option("--revision <name>", "run this revision of the checkout instead")
    .option("--theme <name|file>", "the theme to run in (default: opencode)")
    .addOption(terminalColors())
    .addOption(fresh())
    .addOption(timeout())
    .addHelpText("after", examples("opencode-drive reproduce home/home --output home.frame.json"))
    .action((address, flags) =>
      (flags.output ?? flags.keep) === undefined
        ? runMain(Effect.fail(usageError("Give --output FILE for the frame, or --keep NAME for a live instance.")))
        : withFlows(flags, (commands) => commands.reproduce(address, flags)),
    )
  program
    .command("states")
    .description("list every state that the flows reach, as flow/state")
    .addOption(scenarios())
    .addOption(add())
    .action((flags) => withFlows(flags, (commands) => commands.states(flags)))
}

const setVerbs: Verbs = (program) => {
  program
    .command("diff")
    .description("compare two captured sets, and write a report of what changed and why")
    .argument(
      "[sets...]",
      "A B or A...B, each an id, a version, a revision or a folder (default: the last two captured)",
    )
    .addOption(out())
    .option("--report <dir>", "where to write the report (default: in diffs below --out)")
    .addOption(verdicts())
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      `${examples("opencode-drive diff", "opencode-drive diff 2.1.2 2.2.5 --json")}\n\nExit status: 1 for a change, 2 for trouble.`,
    )
    .action((names, flags) =>
      runMain(Effect.flatMap(sets, ({ diffCommand }) => diffCommand(names, { ...flags, out: resolve(flags.out) }))),
    )
  program
    .command("merge")
    .description("join the sets that capture --shard made on several machines")
    .argument("<folders...>", "the --out folder of each shard")
    .addOption(out())
    .action((folders, flags) =>
      runMain(Effect.flatMap(sets, ({ mergeCommand }) => mergeCommand(folders, resolve(flags.out)))),
    )
}

export const catalogVerbs: Verbs = (program) => {
  flowVerbs(program)
  setVerbs(program)
}
