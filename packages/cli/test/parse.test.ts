import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { readConfigFile } from "@drive/opencode"
import * as Effect from "effect/Effect"
import fc from "fast-check"
import { expect, test } from "vitest"
import { scratch } from "../../../test/support/files.ts"
import { commands, flagOf } from "../src/table/index.ts"
import { parseBatch } from "../src/table/parse.ts"

const seeded = { seed: 21, numRuns: 1000 }
const outcome = (effect) => Effect.runSync(Effect.result(effect))

test("every example in the help parses", () => {
  const args = commands.flatMap((command) =>
    command.example ? [flagOf(command), JSON.stringify(command.example)] : [flagOf(command)],
  )
  expect(outcome(parseBatch(args, "/")).success.steps.map(({ command }) => command)).toEqual(commands)
})

test("any arguments give a batch or a usage error, never a crash", () => {
  const cwd = scratch({ file: "{}" })
  const keys = fc.constantFrom(
    "text",
    "regex",
    "key",
    "target",
    "cols",
    "rows",
    "outputs",
    "type",
    "name",
    "timeout",
    "__proto__",
  )
  const json = fc.dictionary(keys, fc.jsonValue({ maxDepth: 2 }), { maxKeys: 2 }).map((value) => JSON.stringify(value))
  const flag = fc.constantFrom(...commands.map(flagOf), "--json", "--tui")
  const value = fc.oneof(
    json,
    json,
    fc.string({ unit: "binary" }),
    fc.constantFrom("@", "@file", "@file/x", "@\0", "null", ""),
  )
  fc.assert(
    fc.property(
      fc.array(fc.oneof(fc.tuple(flag, value), fc.tuple(flag), fc.tuple(value)), { maxLength: 3 }),
      (words) => {
        const { success, failure } = outcome(parseBatch(words.flat(), cwd))
        expect(success === undefined ? failure.code === 2 && failure.message !== "" : success.steps.length > 0).toBe(
          true,
        )
      },
    ),
    seeded,
  )
})

test("a config with any part cut out is an object or an error that names the file", () => {
  const path = join(scratch(), "config.jsonc")
  const whole = '\ufeff{\r\n  // comment\r\n  "theme": { "name": "nord", }, /* more */ "list": [1, "two", null,],\r\n}'
  fc.assert(
    fc.property(fc.nat(whole.length), fc.nat(20), (at, length) => {
      writeFileSync(path, whole.slice(0, at) + whole.slice(at + length))
      const { success, failure } = outcome(readConfigFile(path))
      if (length === 0) expect(success).toEqual({ theme: { name: "nord" }, list: [1, "two", null] })
      expect(failure?.message.startsWith(path) ?? typeof success === "object").toBe(true)
    }),
    { ...seeded, numRuns: 300 },
  )
})
