import { Option } from "@commander-js/extra-typings"
import { add, jobs, scenarios, timeout, verdicts, withFlows } from "./flow-options.ts"
import { terminalColors } from "./terminal-colors.ts"
import { collect, examples, type Verbs } from "./verb.ts"

const opencode = () =>
  new Option(
    "--opencode <checkout|program|version>",
    "the OpenCode that a plugin or theme runs on (default: a pinned release)",
  )
const report = () =>
  new Option("--report <dir>", "where to write the pictures and the report (default: in Drive's cache)")
const json = () => new Option("--json", "print the result as JSON")

export const reviewVerbs: Verbs = (program) => {
  program
    .command("review")
    .description("show which screens your change to OpenCode, a plugin or a theme has changed")
    .argument("[folder]", "a checkout of OpenCode, a plugin, or a folder with themes", ".")
    .option("--base <revision>", "what to compare the working tree with (default: where it left the default branch)")
    .option(
      "--theme <name|file>",
      "compare in this theme, changed or not; repeatable (default: the folder's themes that have changed, or opencode)",
      collect,
    )
    .addOption(terminalColors())
    .addOption(opencode())
    .option("--flow <id>", "run only this flow; repeatable", collect)
    .addOption(scenarios())
    .addOption(add())
    .option("--video <file>", "also film the first flow that changed, before and after side by side, as .mp4 or .gif")
    .option("--watch", "review again on each save")
    .option("--open", "show the comparison in your browser, until you press Ctrl+C")
    .addOption(report())
    .addOption(verdicts())
    .addOption(json())
    .option("--fresh", "run every flow again, even if its result is cached")
    .addOption(jobs())
    .addOption(timeout())
    .addHelpText(
      "after",
      `${examples(
        "opencode-drive review",
        "opencode-drive review --watch --open",
        "opencode-drive review ~/opencode --base origin/dev --flow home",
      )}\n\nExit status: 1 for a change, 2 for trouble.`,
    )
    .action((folder, flags) => withFlows(flags, (commands) => commands.review({ ...flags, folder })))
  program
    .command("bisect")
    .description("name the first commit at which a state changed, and show the difference")
    .argument("<address>", "the state, as flow/state")
    .argument("<good>", "a revision that has the state as it was")
    .argument("<bad>", "a later one that has it changed")
    .argument("[folder]", "a checkout of OpenCode, a plugin, or a folder with themes", ".")
    .option("--theme <name|file>", "the theme to run in (default: the folder's one theme, or opencode)")
    .addOption(opencode())
    .addOption(scenarios())
    .addOption(add())
    .addOption(report())
    .addOption(json())
    .addOption(timeout())
    .addHelpText(
      "after",
      `${examples("opencode-drive bisect home/slash-completion v1.18.0 HEAD")}\n\nExit status: 2 if no one commit can be named.`,
    )
    .action((address, good, bad, folder, flags) =>
      withFlows(flags, (commands) => commands.bisect({ ...flags, address, good, bad, folder })),
    )
}
