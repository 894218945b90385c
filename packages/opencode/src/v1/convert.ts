import { isObject, type Json, type JsonObject, mergeJson } from "../json.ts"

/** A setting's dotted path in v2, its path in v1, and how its value changes. Undefined is for a setting v1 has no need of. */
export type SettingMove = readonly [from: string, to: string, convert?: (value: Json) => Json | undefined]

/** Takes the value at a path out of an object, with the objects that this leaves empty. */
function take(from: JsonObject, [key = "", ...rest]: ReadonlyArray<string>): Json | undefined {
  const member = from[key]
  if (rest.length > 0 && !isObject(member)) return undefined
  const value = rest.length > 0 ? take(member as JsonObject, rest) : member
  if (rest.length === 0 || Object.keys(member as JsonObject).length === 0) delete from[key]
  return value
}

/** Settings with each of `moves` made. What is in v1's spelling already stays, under what is moved onto it. */
export function applyMoves(settings: JsonObject, moves: ReadonlyArray<SettingMove>): JsonObject {
  let result = structuredClone(settings)
  for (const [from, to, convert = (same: Json): Json => same] of moves) {
    const found = take(result, from.split("."))
    const value = found === undefined ? undefined : convert(found)
    if (value === undefined) continue
    const [key = "", ...inner] = to.split(".")
    const old = result[key]
    const nested = inner.reduceRight<Json>((member, name) => ({ [name]: member }), value)
    result = mergeJson(result, { [key]: Array.isArray(old) && Array.isArray(nested) ? [...old, ...nested] : nested })
  }
  return result
}

/** A conversion that makes the moves in each member of an object. */
export const each =
  (moves: ReadonlyArray<SettingMove>) =>
  (all: Json): Json =>
    isObject(all)
      ? Object.fromEntries(
          Object.entries(all).map(([name, one]) => [name, isObject(one) ? applyMoves(one, moves) : one]),
        )
      : all

/** A list of plugins, with each `{package, options}` as v1's pair. */
export const pluginList = (all: Json): Json =>
  Array.isArray(all) ? all.map((one: Json) => (isObject(one) ? [one.package ?? null, one.options ?? {}] : one)) : all
