import { Command } from "@commander-js/extra-typings"
import manifest from "../../../package.json" with { type: "json" }
import { exitCode } from "./exit-codes.ts"
import type { Forked } from "./supervisor/fork.ts"
import { catalogVerbs } from "./verbs/catalog.ts"
import { completionVerbs } from "./verbs/completions.ts"
import { doctorVerbs } from "./verbs/doctor.ts"
import { exploreVerbs } from "./verbs/explore.ts"
import { instanceVerbs } from "./verbs/instances.ts"
import { logsVerbs } from "./verbs/logs.ts"
import { mcpVerbs } from "./verbs/mcp.ts"
import { programVerbs } from "./verbs/programs.ts"
import { pruneVerbs } from "./verbs/prune.ts"
import { renderVerbs } from "./verbs/render.ts"
import { reviewVerbs } from "./verbs/review.ts"
import { sendVerbs } from "./verbs/send.ts"
import { siteVerbs } from "./verbs/site.ts"
import { startVerbs } from "./verbs/start.ts"
import { examples, type Verbs } from "./verbs/verb.ts"

const verbs: ReadonlyArray<Verbs> = [
  sendVerbs,
  instanceVerbs,
  logsVerbs,
  pruneVerbs,
  programVerbs,
  renderVerbs,
  catalogVerbs,
  exploreVerbs,
  siteVerbs,
  mcpVerbs,
  doctorVerbs,
  completionVerbs,
]

/** Every command with its flags and its help. `takeForked` gives a supervisor that is loading already. */
export function createProgram(takeForked?: () => Forked): Command {
  const program = new Command("opencode-drive")
    .description(manifest.description)
    .version(manifest.version)
    .enablePositionalOptions()
    .showHelpAfterError("Add --help to see the usage.")
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : exitCode.usage))
    .addHelpText(
      "after",
      `${examples(
        "opencode-drive review",
        "opencode-drive start --name demo",
        `opencode-drive send --name demo --command.ui.submit '{"text":"Hello"}' --command.ui.settle --command.ui.text`,
        "opencode-drive stop --name demo",
        "opencode-drive run ./drive.ts",
      )}\n\nExit status: 1 for a failure, 2 for wrong usage, 3 for no such instance.`,
    )
  for (const add of [reviewVerbs, startVerbs(takeForked), ...verbs]) add(program)
  return program
}

/** Runs the command that this process was given. */
export async function main(takeForked?: () => Forked): Promise<void> {
  await createProgram(takeForked).parseAsync()
}
