// The command reference, made from what `--help` and the MCP server say.
import { join } from "node:path"
import type { CommandUnknownOpts } from "@commander-js/extra-typings"
import { createProgram } from "../src/main.ts"
import { OwnedInstances } from "../src/mcp/owned.ts"
import { inputSchemaOf } from "../src/mcp/tool.ts"
import { mcpTools } from "../src/mcp/tools.ts"
import { commands, usageOf } from "../src/table/index.ts"

/** Where the reference is kept. */
export const referencePath = join(import.meta.dirname, "../../../docs/reference/commands.md")

/** As much of a JSON Schema as is shown. */
interface Shape {
  readonly properties?: Readonly<Record<string, Shape>> | undefined
  readonly required?: ReadonlyArray<string> | undefined
  readonly enum?: ReadonlyArray<unknown>
}

/** A help text as a sentence, with its flags set as code and nothing else read as Markdown. */
const sentence = (text: string): string =>
  (text.charAt(0).toUpperCase() + text.slice(1))
    .replace(/(?<![\w-])--[a-z][\w.-]*\w|\{[^}]*\}|[*<\\]/g, (found) =>
      found.length > 1 ? `\`${found}\`` : `\\${found}`,
    )
    .replace(/\.?$/, ".")

const shell = (lines: string): string => `\`\`\`sh fragment\n${lines}\n\`\`\``

const item = (term: string, text: string): string => `- \`${term}\`${text && `: ${sentence(text)}`}`

function parameters({ properties = {}, required = [] }: Shape): string {
  const described = Object.entries(properties).map(([name, shape]) => {
    const within = shape.enum?.map((value) => `\`${String(value)}\``).join(", ") ?? parameters(shape)
    return `\`${name}${required.includes(name) ? "" : "?"}\`${within && ` (${within})`}`
  })
  return described.join(", ")
}

const withParameters = (shape: Shape): string => parameters(shape).replace(/.+/, " Parameters: $&.")

/** The paragraphs that a command adds to the end of its help. */
function closingText(command: CommandUnknownOpts): ReadonlyArray<string> {
  let printed = ""
  command.configureOutput({ writeOut: (text) => void (printed += text) }).outputHelp()
  return printed
    .slice(command.helpInformation().length)
    .split("\n\n")
    .filter((text) => text.trim() !== "")
}

/** Such a paragraph has examples, more flags in columns, or a sentence. */
function closingParagraph(text: string): string {
  if (text.trim().startsWith("Examples:")) return shell(text.trim().replace("Examples:\n", "").replace(/^ {2}/gm, ""))
  return text.replace(/^ {2}(--.*?) {2,}(.*)$/gm, (_, term: string, meaning: string) => item(term, meaning)).trim()
}

const sendCommands = (): ReadonlyArray<string> => [
  "### The commands of send",
  "Each takes its parameters as JSON, and most take the main one as a plain string too. A `?` marks an optional parameter. [Sending commands](instances.md#sending-commands) explains how they run.",
  commands
    .map((command) => item(usageOf(command), command.summary) + withParameters(inputSchemaOf(command.params)))
    .join("\n"),
]

function ownMcpTools(): ReadonlyArray<string> {
  const ofSend = new Set(commands.map(({ name }) => name.replaceAll(".", "_")))
  const own = mcpTools(new OwnedInstances()).filter(({ definition }) => !ofSend.has(definition.name))
  return [
    "### The tools of mcp",
    "Each [command of `send`](#the-commands-of-send) is a tool, with `_` in place of `.`, since models' APIs take no dots in a tool's name. It has the same parameters, and also `instance` and, for a `ui_` tool, `tui`. The other tools take the flags of the command of the same name:",
    own
      .map(
        ({ definition: { name, description = "", inputSchema } }) =>
          item(name, description) + withParameters(inputSchema),
      )
      .join("\n"),
  ]
}

const extras: Readonly<Record<string, () => ReadonlyArray<string>>> = { send: sendCommands, mcp: ownMcpTools }

/** The commands that do something, by the words that call them. */
const leavesOf = (parent: CommandUnknownOpts, path = ""): Array<readonly [string, CommandUnknownOpts]> =>
  parent.commands.flatMap((command) =>
    command.commands.length > 0
      ? leavesOf(command, `${path}${command.name()} `)
      : [[path + command.name(), command] as const],
  )

function section(name: string, command: CommandUnknownOpts): ReadonlyArray<string> {
  const help = command.createHelp()
  const list = [
    ...help.visibleArguments(command).map((argument) => item(argument.name(), help.argumentDescription(argument))),
    ...help
      .visibleOptions(command)
      .filter(({ long }) => long !== "--help")
      .map((option) => item(help.optionTerm(option), help.optionDescription(option))),
  ]
  const closing = closingText(command).map(closingParagraph)
  const isList = (text: string): boolean => text.startsWith("- ")
  return [
    `## ${name}`,
    `\`${help.commandUsage(command)}\``,
    sentence(command.description()),
    [...list, ...closing.filter(isList)].join("\n"),
    ...closing.filter((text) => !isList(text)),
    ...(extras[name]?.() ?? []),
  ]
}

/** The text of the reference. */
export function commandReference(): string {
  const program = createProgram()
  const leaves = leavesOf(program)
  const paragraphs = [
    "<!-- Made by `npm run docs:commands` from the commands' help. Edit that, not this file. -->",
    "# Commands",
    "This page has what `opencode-drive COMMAND --help` prints. Results go to standard output, and progress to standard error.",
    ...closingText(program).filter((text) => !text.includes("Examples:")),
    leaves.map(([name]) => `[\`${name}\`](#${name.replaceAll(" ", "-")})`).join(" · "),
    ...leaves.flatMap(([name, command]) => section(name, command)),
  ]
  return `${paragraphs
    .map((text) => text.trim())
    .filter(Boolean)
    .join("\n\n")}\n`
}
