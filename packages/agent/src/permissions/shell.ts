import { existsSync } from "node:fs"
import { delimiter, join, resolve } from "node:path"
import { isInside, which } from "@drive/process"
import { type Command, parse, type WordPart } from "unbash"
import type { ToolContext } from "../types.ts"
import { dangers, type Harmless, harmless } from "./commands.ts"
import { isInProject } from "./paths.ts"

type Place = Pick<ToolContext, "cwd" | "env">

/** Unquoted text that the shell leaves as it is. A tilde expands only at the start, or after `=` or `:`. */
const isPlain = (text: string): boolean => !/[$`*?[\]{}()<>\\]|(^|[=:])~/.test(text)

function isLiteral(part: WordPart): boolean {
  if (part.type === "DoubleQuoted")
    return part.parts.every(({ type }) => type === "Literal") && !part.text.includes("\n")
  return part.type === "SingleQuoted" || (part.type === "Literal" && isPlain(part.text))
}

/** The words of a command, if they are exactly what its program will get. */
function wordsOf({ name, prefix, suffix }: Command): ReadonlyArray<string> | undefined {
  if (name === undefined || prefix.length > 0) return undefined
  const words = [name, ...suffix].map((word) =>
    word.type === "Word" && (word.parts?.every(isLiteral) ?? isPlain(word.text)) ? word.value : undefined,
  )
  return words.every((word) => word !== undefined) ? words : undefined
}

function isHarmless(option: string, { letters = "", words = "" }: Harmless): boolean {
  if (option === "--" || /^-\d+$/.test(option) || words.split(" ").includes(option.split("=")[0] ?? "")) return true
  return letters !== "" && new RegExp(`^-[${letters}\\d]+$`).test(option)
}

function doubtAboutProgram(program: string, { cwd, env }: Place): string | undefined {
  const folders = (env.PATH ?? "").split(delimiter).map((folder) => resolve(cwd, folder))
  const path = which(program, folders.join(delimiter))
  if (path !== undefined && isInside(cwd, path)) return `${program} is a program from the project`
  return program === "git" && !existsSync(join(cwd, ".git")) ? "the project is not the root of a repository" : undefined
}

function doubtAboutWords([program = "", ...rest]: ReadonlyArray<string>, place: Place): string | undefined {
  const [name, args] = program === "git" ? [`git ${rest[0] ?? ""}`, rest.slice(1)] : [program, rest]
  const rule = program.includes(" ") ? undefined : harmless.get(name)
  if (rule === undefined) return `${name} ${dangers.get(name) ?? "is not known to be read-only"}`
  for (const argument of args) {
    const known = argument.startsWith("-") ? isHarmless(argument, rule) : rule.noOperands !== true
    if (!known) return `${name} ${argument} is not known to be read-only`
    // Every word is held to be a path, which spares knowing which ones are.
    if (!isInProject(place.cwd, argument)) return `${argument} is outside the project`
  }
  return doubtAboutProgram(program, place)
}

/** Why a command line is not proven to only read the project; undefined if it is. */
export function doubtAbout(source: string, place: Place): string | undefined {
  const { commands, errors = [] } = parse(source)
  const [statement] = commands
  if (statement === undefined || errors.length > 0 || /[^\P{Cc}\t\n]/u.test(source))
    return "the command could not be parsed"
  if (commands.length > 1 || statement.background === true || statement.command.type !== "Command") {
    return "it is more than one simple command"
  }
  const words = wordsOf(statement.command)
  return words === undefined ? "it has a redirection, an expansion or an assignment" : doubtAboutWords(words, place)
}
