import { Argument, type CommandUnknownOpts } from "@commander-js/extra-typings"
import { loadTable } from "./send.ts"
import { examples, type Verbs } from "./verb.ts"

/** The words that may follow each command, or those that must follow each flag. The program's own are under "". */
type Words = ReadonlyMap<string, ReadonlyArray<string>>

const wordsOf = (command: CommandUnknownOpts): Array<string> => [
  ...new Set([
    ...command.commands.map((each) => each.name()),
    ...command.registeredArguments.flatMap(({ argChoices = [] }) => argChoices),
    ...command.options.flatMap(({ long }) => long ?? []),
    "--help",
  ]),
]

const choicesOf = ({ commands }: CommandUnknownOpts): Words =>
  new Map(
    commands
      .flatMap(({ options }) => options)
      .flatMap(({ long, argChoices }) => (long && argChoices ? [[long, argChoices] as const] : [])),
  )

const runningNames = "opencode-drive list 2>/dev/null | awk 'NR > 1 { print $1 }'"

const lines = (words: Words, line: (before: string, list: string) => string): string =>
  Array.from(words, ([before, list]) => line(before, list.join(" "))).join("\n")

const bashCase = (before: string, list: string): string => `    "${before}") words="${list}" ;;`

const bash = (words: Words, choices: Words): string => `_opencode_drive() {
  local verb= words=
  [ "$COMP_CWORD" -gt 1 ] && verb=\${COMP_WORDS[1]}
  case $verb in
${lines(words, bashCase)}
  esac
  case \${COMP_WORDS[COMP_CWORD-1]} in
${lines(choices, bashCase)}
    --name) words=$(${runningNames}) ;;
  esac
  COMPREPLY=($(compgen -W "$words" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _opencode_drive opencode-drive`

const zsh = (
  words: Words,
  choices: Words,
): string => `(( $+functions[compdef] )) || { autoload -U compinit && compinit -i }
autoload -U +X bashcompinit && bashcompinit
${bash(words, choices)}`

const fishCase = (before: string, list: string): string => `    case '${before}'; set words ${list}`

const fish = (words: Words, choices: Words): string => `function __opencode_drive
  set -l typed (commandline -opc)
  set -l words
  switch "$typed[2]"
${lines(words, fishCase)}
  end
  switch "$typed[-1]"
${lines(choices, fishCase)}
    case --name; set words (${runningNames})
  end
  string join -- \\n $words
end
complete -c opencode-drive -a '(__opencode_drive)'`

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
      console.log({ bash, zsh, fish }[shell](words, choicesOf(program)))
    })
}
