import * as Effect from "effect/Effect"
import { aimedAt } from "../client.ts"
import { runMain } from "../run-main.ts"
import { send } from "../direct.ts"
import type * as Table from "../table/index.ts"
import { examples, nameOption, type Verbs } from "./verb.ts"

/** The table's schemas are slow to load, and of all that this program does only help and completion read them. */
export const loadTable = (): Promise<typeof Table> => import("../table/index.ts")

async function commandsHelp(): Promise<string> {
  const { commands, usageOf } = await loadTable()
  const rows = commands.map((command) => `  ${usageOf(command)}\n      ${command.summary}`)
  return `\nCommands run from left to right, and stop at the first failure. @FILE reads a command's JSON from a file.\n${rows.join("\n")}\n`
}

export const sendVerbs: Verbs = (program) => {
  const verb = program
    .command("send")
    .description("type into an instance, wait for it, read its screen, or tell its model what to say")
    .usage("[--name <name>] [--json] [--tui <name>] --command.NAME [TEXT | JSON] ...")
    .addOption(nameOption())
    .helpOption(false)
    .option("-h, --help", "display help for command")
    .allowUnknownOption()
    .allowExcessArguments()
    .addHelpText(
      "after",
      '  --json         print one line of {"command", "result" or "error"} for each command\n  --tui <name>   aim at another TUI, which a script launched under this name',
    )
  verb.action(async ({ name, help }) => {
    if (!help) return runMain(Effect.flatMap(aimedAt(name), (found) => Effect.promise(() => send(found, verb.args))))
    const shown = examples(
      `opencode-drive send --name demo --command.ui.submit 'Say hello' --command.ui.settle --command.ui.text`,
      `opencode-drive send --name demo --command.ui.press ctrl+p --command.ui.screenshot palette`,
    )
    return verb.addHelpText("after", (await commandsHelp()) + shown).help()
  })
}
