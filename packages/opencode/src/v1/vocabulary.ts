import type { Vocabulary } from "../generation.ts"
import { isObject, type Json } from "../json.ts"

/** A built-in tool as v1 has it, where that differs from v2, in whose words programs are written. */
interface Spelling {
  readonly name: string
  readonly fields?: Readonly<Record<string, string>>
  /** The fields that v1 lacks, each with the value that it acts as if it had. */
  readonly lacks?: Readonly<Record<string, Json | undefined>>
}

const filePath = { path: "filePath" }

const spellings = new Map<string, Spelling>([
  ["shell", { name: "bash", lacks: { background: false } }],
  ["read", { name: "read", fields: filePath }],
  ["write", { name: "write", fields: filePath }],
  ["edit", { name: "edit", fields: filePath }],
  ["patch", { name: "apply_patch" }],
  ["glob", { name: "glob", lacks: { hidden: false, limit: undefined } }],
  ["grep", { name: "grep", lacks: { literal: false, caseSensitive: true, limit: undefined } }],
  ["skill", { name: "skill", fields: { id: "name" } }],
  [
    "subagent",
    {
      name: "task",
      fields: { agent: "subagent_type", sessionID: "task_id" },
      lacks: { background: false, model: undefined },
    },
  ],
])

const renamed = (input: unknown, names: Readonly<Record<string, string>>): unknown =>
  isObject(input)
    ? Object.fromEntries(
        Object.entries(input).map(([key, value]) => [Object.hasOwn(names, key) ? names[key] : key, value]),
      )
    : input

/** What v1 calls a tool, or the permission that goes by its name. */
export const v1Name = (name: string): string => spellings.get(name)?.name ?? name

/** The input of a v1 call, as a program knows it. */
export function fromV1Input(name: string, input: Json): Json {
  const fields = Object.entries(spellings.get(name)?.fields ?? {})
  return renamed(input, Object.fromEntries(fields.map(([ours, theirs]) => [theirs, ours]))) as Json
}

/** v1's words for tools. A call that is in them already passes through. */
export const vocabulary: Vocabulary = {
  call: (call) => ({
    ...call,
    name: v1Name(call.name),
    input: renamed(call.input, spellings.get(call.name)?.fields ?? {}),
  }),
  tool: (offered) => [...spellings].find(([, { name }]) => name === offered)?.[0] ?? offered,
  lacks: ({ name, input }) => {
    if (name === "execute") return name
    const given = isObject(input) ? input : {}
    const lacked = Object.entries(spellings.get(name)?.lacks ?? {})
    const found = lacked.find(([field, fixed]) => given[field] !== undefined && given[field] !== fixed)
    return found && `${name}.${found[0]}`
  },
}
