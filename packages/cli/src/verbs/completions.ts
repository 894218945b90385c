import { Argument, type CommandUnknownOpts } from "@commander-js/extra-typings"
import { loadTable } from "./send.ts"
import { examples, type Verbs } from "./verb.ts"

/** The words that may follow each command. Those of the program itself are under "". */
type Words = ReadonlyMap<string, ReadonlyArray<string>>

const wordsOf = (command: CommandUnknownOpts): Array<string> => [
  ...new Set([
    ...command.commands.map((each) => each.name()),
    ...command.options.flatMap(({ long }) => long ?? []),
    "--help",
  ]),
]

const runningNames = "opencode-drive list 2>/dev/null | awk 'NR > 1 { print $1 }'"

const bash = (words: Words): string => `_opencode_drive() {
  local verb= words=
  [ "$COMP_CWORD" -gt 1 ] && verb=\${COMP_WORDS[1]}
  case $verb in
${Array.from(words, ([verb, list]) => `    "${verb}") words="${list.join(" ")}" ;;`).join("\n")}
  esac
  [ "\${COMP_WORDS[COMP_CWORD-1]}" = --name ] && words=$(${runningNames})
  COMPREPLY=($(compgen -W "$words" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _opencode_drive opencode-drive`

const fish = (words: Words): string =>
  [
    ...Array.from(words, ([verb, list]) => {
      const when = verb === "" ? "__fish_use_subcommand" : `__fish_seen_subcommand_from ${verb}`
      return `complete -c opencode-drive -n '${when}' -a '${list.join(" ")}'`
    }),
    `complete -c opencode-drive -l name -x -a "(${runningNames.replace("$", "\\$")})"`,
  ].join("\n")

const scripts = {
  bash,
  fish,
  zsh: (words: Words): string => `autoload -U +X bashcompinit && bashcompinit\n${bash(words)}`,
}

export const completionVerbs: Verbs = (program) => {
  program
    .command("completions")
    .description("print a script that completes commands, flags and instance names")
    .addArgument(new Argument("<shell>").choices(["bash", "zsh", "fish"] as const))
    .addHelpText(
      "after",
      examples('eval "$(opencode-drive completions bash)"', "opencode-drive completions fish | source"),
    )
    .action(async (shell) => {
      const { commands, flagOf } = await loadTable()
      const words = new Map([
        ["", wordsOf(program)],
        ...program.commands.map((verb) => [verb.name(), wordsOf(verb)] as const),
      ])
      words.set("send", [...(words.get("send") ?? []), "--json", "--tui", ...commands.map(flagOf)])
      console.log(scripts[shell](words))
    })
}
