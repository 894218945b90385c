import { inspect } from "node:util"
import { standardText } from "@drive/driver"

/** Code that stands in a value's place. */
export const code = (text: string): object => ({ [inspect.custom]: () => text })

const isPlain = (value: unknown): value is object =>
  typeof value === "object" &&
  value !== null &&
  Object.getPrototypeOf(value) === Object.prototype &&
  !Object.hasOwn(value, inspect.custom)

const defined = (value: object): object =>
  Object.fromEntries(Object.entries(value).filter(([, member]) => member !== undefined))

/** `inspect` joins the lines of a text with `+`, and a compiler's work grows with the square of such a chain. */
const longestChain = 50

function unchained(value: unknown): unknown {
  if (typeof value === "string")
    return value.split("\n", longestChain).length < longestChain ? value : code(JSON.stringify(value))
  if (Array.isArray(value)) return value.map(unchained)
  return isPlain(value)
    ? Object.fromEntries(Object.entries(defined(value)).map(([key, member]) => [key, unchained(member)]))
    : value
}

/** A value as TypeScript. */
export const literal = (value: unknown): string =>
  inspect(unchained(value), {
    depth: null,
    maxArrayLength: null,
    maxStringLength: null,
    breakLength: 110,
  })

/** A call as a statement of a generator. Options that say nothing are left out. */
export function statement(callee: string, ...args: ReadonlyArray<unknown>): string {
  const written = args.map(literal)
  const last = written.findLastIndex((each) => each !== "undefined" && each !== "{}")
  return `yield* ${callee}(${written.slice(0, last + 1).join(", ")})`
}

/** One run of OpenCode, from a start or a restart. */
export interface RunSource {
  /** As code. They may hold a whole project, so they are written out only once. */
  readonly options: string
  readonly statements: ReadonlyArray<string>
}

const indent = (text: string): string => `  ${text.replaceAll("\n", "\n  ")}`

const fallback = `yield* llm.serve(({ kind }) =>
  Stream.make(Llm.text(kind === 'compaction' ? ${literal(standardText.summary)} : ${literal(standardText.reply)})),
)`

function runSource({ options, statements }: RunSource): string {
  const body = [fallback, ...statements].join("\n")
  const members = ["ui", "llm", "tui", "tuis"].filter((name) => body.includes(`yield* ${name}.`))
  const program = `({ ${members.join(", ")} }) =>\n${indent(`Effect.gen(function* () {\n${indent(body)}\n})`)}`
  return `OpenCodeDriver.use(\n${indent(`${options},\n${program},`)}\n)`
}

/** A module for `opencode-drive run`. */
export function programSource(runs: ReadonlyArray<RunSource>): string {
  const sources = runs.map(runSource)
  const inTurn = `Effect.gen(function* () {\n${indent(sources.map((source) => `yield* ${source}`).join("\n"))}\n})`
  return `import { Effect, Stream } from 'effect'
import { Llm, OpenCodeDriver } from 'opencode-drive'

export default ${sources.length === 1 ? sources.join("") : inTurn}
`
}
