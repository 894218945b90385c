import { inspect } from "node:util"
import type { Output } from "./llm.ts"

interface Rule {
  readonly expects: string
  readonly accepts: (value: unknown) => boolean
}

function isJson(value: unknown): boolean {
  try {
    return JSON.stringify(value) !== undefined
  } catch {
    return false
  }
}

const optional = ({ expects, accepts }: Rule): Rule => ({ expects, accepts: (v) => v === undefined || accepts(v) })
const whole = (least: number, most?: number): Rule => ({
  expects: most === undefined ? `a whole number, at least ${least}` : `a whole number from ${least} to ${most}`,
  accepts: (v) => typeof v === "number" && Number.isSafeInteger(v) && v >= least && v <= (most ?? v),
})
const oneOf = (...values: ReadonlyArray<string>): Rule => ({
  expects: `one of ${values.join(", ")}`,
  accepts: (v) => values.includes(v as string),
})
const string: Rule = { expects: "a string", accepts: (v) => typeof v === "string" }
const name: Rule = { expects: "a string that is not empty", accepts: (v) => typeof v === "string" && v !== "" }
const json: Rule = { expects: "a JSON value", accepts: isJson }
const duration: Rule = {
  expects: "a number, at least 0",
  accepts: (v) => typeof v === "number" && Number.isFinite(v) && v >= 0,
}
const count = optional(whole(0))
const pacing = { delay: optional(duration), chunkSize: optional(whole(1)) }

/** The reasons that `finish` takes. */
export const finishReasons = ["stop", "tool-calls", "length", "content-filter"] as const

// Checked by hand because loading Schema would slow the start of every program.
const rules: { readonly [O in Output as O["type"]]: Record<Exclude<keyof O, "type">, Rule> } = {
  text: { text: string, ...pacing },
  reasoning: { text: string, ...pacing },
  pause: { milliseconds: duration },
  toolCall: { index: count, id: optional(name), name, input: json, ...pacing, gate: optional(name), gateAfter: count },
  raw: { chunk: json },
  finish: { reason: optional(oneOf(...finishReasons)) },
  disconnect: {},
  error: { status: whole(400, 599), message: string, retryAfter: optional(duration) },
  usage: { input: count, output: count, cacheRead: count },
  gate: { name },
}

const show = (value: unknown): string =>
  inspect(value, { depth: 1, maxStringLength: 60, maxArrayLength: 5, breakLength: Infinity })

/** Whether an output ends its response. */
export const isTerminal = ({ type }: Output): boolean => type === "finish" || type === "disconnect" || type === "error"

/** Why a value is not an output, if it is not. */
export function problemWithOutput(value: unknown): string | undefined {
  const { type, ...fields } = Object(value) as Record<string, unknown>
  if (typeof type !== "string" || !Object.hasOwn(rules, type)) {
    return `${show(value)} is not an output. Make one with Llm.text(...), or give it a type: ${Object.keys(rules).join(", ")}.`
  }
  const known: Record<string, Rule> = rules[type as Output["type"]]
  const stray = Object.keys(fields).find((field) => !Object.hasOwn(known, field))
  if (stray !== undefined) return `${type} has no "${stray}". It takes: ${Object.keys(known).join(", ") || "nothing"}.`
  for (const [field, { expects, accepts }] of Object.entries(known)) {
    if (!accepts(fields[field])) return `"${field}" of ${type} must be ${expects}, not ${show(fields[field])}.`
  }
  return "gateAfter" in fields && fields.gate === undefined ? `"gateAfter" of toolCall needs a "gate".` : undefined
}

/** Why outputs do not make a response, if they do not. */
export function problemWithResponse(outputs: ReadonlyArray<Output>): string | undefined {
  const taken = new Set<string | number>()
  let nextIndex = 0
  for (const [at, output] of outputs.entries()) {
    const where = `Output ${at + 1} of the response`
    const problem = problemWithOutput(output)
    if (problem !== undefined) return `${where} is invalid: ${problem}`
    if (isTerminal(output) && at < outputs.length - 1) return `${where} is ${output.type}, so it must be the last.`
    if (output.type !== "toolCall") continue
    const { id, index = nextIndex } = output
    if (taken.has(index)) return `${where} repeats the tool call index ${index}. Give each call its own, or none.`
    if (id !== undefined && taken.has(id)) return `${where} repeats the tool call id "${id}". Give each call its own.`
    taken.add(index).add(id ?? index)
    nextIndex = Math.max(nextIndex, index + 1)
  }
  return undefined
}
