import fc from "fast-check"
import { expect, test } from "vitest"
import { isObject, mergeJson, stableJson } from "../src/json.ts"
import { toV1Config } from "../src/v1/config.ts"

const seeded = { seed: 11, numRuns: 300 }
const key = fc.constantFrom("a", "b", "c", "constructor", "__proto__")
const { config } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.integer(),
    fc.string(),
    fc.constant(null),
    fc.array(tie("value"), { maxLength: 2 }),
    tie("config"),
  ),
  config: fc.array(fc.tuple(key, tie("value")), { maxLength: 4 }).map((entries) => Object.fromEntries(entries)),
}))

/** Every path to a value that is not an object, with that value. */
const leaves = (value, path = []) =>
  isObject(value) ? Object.entries(value).flatMap(([name, inner]) => leaves(inner, [...path, name])) : [[path, value]]
const at = (value, path) =>
  path.reduce((inner, name) => (isObject(inner) && Object.hasOwn(inner, name) ? inner[name] : undefined), value)
const reversed = (value) =>
  isObject(value)
    ? Object.fromEntries(
        Object.entries(value)
          .toReversed()
          .map(([name, inner]) => [name, reversed(inner)]),
      )
    : value

test("a merge has every value of the upper config, and those of the lower that nothing covers", () =>
  fc.assert(
    fc.property(config, config, (base, over) => {
      const before = JSON.stringify([base, over])
      const merged = mergeJson(base, over)
      for (const [path, value] of leaves(over)) expect(JSON.stringify(at(merged, path))).toBe(JSON.stringify(value))
      for (const [path, value] of leaves(base)) {
        const above = path.map((_, depth) => at(over, path.slice(0, depth + 1)))
        const covered = above.at(-1) !== undefined || above.some((each) => each !== undefined && !isObject(each))
        if (!covered) expect(JSON.stringify(at(merged, path))).toBe(JSON.stringify(value))
      }
      expect(stableJson(mergeJson(merged, over))).toBe(stableJson(merged))
      expect(JSON.stringify([base, over])).toBe(before)
      expect(Object.keys(Object.prototype)).toEqual([])
    }),
    seeded,
  ))

test("stable JSON does not depend on the order of keys", () =>
  fc.assert(
    fc.property(config, (value) => {
      expect(stableJson(reversed(value))).toBe(stableJson(value))
    }),
    seeded,
  ))

test("permission rules keep their order, since the later one wins", () => {
  const text = stableJson({ permission: { bash: { "rm *": "deny", "*": "ask" } } })
  expect(Object.keys(JSON.parse(text).permission.bash)).toEqual(["rm *", "*"])
})

test("on v1 the later rule still wins where an action is a pattern", () => {
  const rules = [
    ["drive_stop", "allow"],
    ["drive_start", "deny"],
    ["drive_*", "deny"],
    ["drive_start", "ask"],
  ]
  const { permission } = toV1Config({
    permissions: rules.map(([action, effect]) => ({ action, resource: "*", effect })),
  })
  expect(JSON.stringify(permission)).toBe('{"drive_*":"deny","drive_stop":"deny","drive_start":"ask"}')
})
