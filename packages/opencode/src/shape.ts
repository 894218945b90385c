import { isObject, type Json } from "./json.ts"
import { didYouMean } from "./suggest.ts"

/** What a setting may be: a test, one of some values, or an object of further settings. */
export type Shape = Rule | ReadonlyArray<Json> | { readonly [key: string]: Shape }

/** A test of a value, with the words for what passes it. */
export class Rule {
  constructor(
    readonly expected: string,
    readonly test: (value: Json) => boolean,
  ) {}
}

export const anything = new Rule("anything", () => true)
export const text = new Rule("a string", (value) => typeof value === "string")
export const flag: Shape = [true, false]
export const count = new Rule("a whole number above 0", (value) => Number.isInteger(value) && Number(value) > 0)
export const between = (low: number, high: number): Rule =>
  new Rule(
    high === Infinity ? `a number of at least ${low}` : `a number from ${low} to ${high}`,
    (value) => typeof value === "number" && value >= low && value <= high,
  )

/** One sentence for each way in which `value` departs from `shape`. */
export function departures(value: Json | undefined, shape: Shape, path = ""): Array<string> {
  if (value === undefined) return []
  const wrong = (expected: string): Array<string> => [`${path} is ${JSON.stringify(value)}, but must be ${expected}.`]
  if (shape instanceof Rule) return shape.test(value) ? [] : wrong(shape.expected)
  if (Array.isArray(shape))
    return shape.includes(value) ? [] : wrong(shape.map((one) => JSON.stringify(one)).join(" or "))
  if (!isObject(value)) return wrong("an object")
  const members = new Map(Object.entries(shape as Record<string, Shape>))
  return Object.entries(value).flatMap(([key, member]) => {
    const inner = path === "" ? key : `${path}.${key}`
    const known = members.get(key)
    if (known !== undefined) return departures(member, known, inner)
    return member === undefined ? [] : [`${inner} is not a setting. ${didYouMean(key, [...members.keys()])}`]
  })
}
