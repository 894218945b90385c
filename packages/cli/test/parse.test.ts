import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { readConfigFile } from "@drive/opencode"
import * as Effect from "effect/Effect"
import fc from "fast-check"
import { expect, test } from "vitest"
import { scratch } from "../../../test/support/files.ts"
import { commands, flagOf } from "../src/table/index.ts"
import { sendArguments } from "../src/table/argv.ts"
import { checkStep } from "../src/table/batch.ts"

const seeded = { seed: 21, numRuns: 1000 }
const outcome = (effect) => Effect.runSync(Effect.result(effect))

/** `send`, on an instance that checks each step and answers with its name. */
const send = (args, cwd = "/") =>
  Effect.runSync(
    sendArguments(args, cwd, ({ steps }) =>
      Effect.forEach(steps, (step) => Effect.as(checkStep(step), { command: step.command, result: step.command })),
    ),
  )

test("every example in the help parses", () => {
  const args = commands.flatMap((command) =>
    command.example ? [flagOf(command), JSON.stringify(command.example)] : [flagOf(command)],
  )
  expect(send(args).stdout).toBe(commands.map(({ name }) => `${name}\n`).join(""))
  const plain = commands.flatMap((command) => (command.bare ? [flagOf(command), command.bare.example] : []))
  expect(send(plain)).toMatchObject({ code: 0, stderr: "" })
})

test.each([
  ["ui.submit", 'Say "hello" {now}', { text: 'Say "hello" {now}' }],
  ["ui.type", "42", { text: "42" }],
  ["ui.type", '{"text": "a // b", /* c */}', { text: "a // b" }],
  ["ui.press", "Ctrl+shift+p", { key: "p", modifiers: { ctrl: true, shift: true } }],
  ["ui.press", "ctrl++", { key: "+", modifiers: { ctrl: true } }],
  ["ui.press", "+", { key: "+" }],
  ["ui.focus", "12", { target: 12 }],
  ["ui.resize", "120x40", { cols: 120, rows: 40 }],
  ["llm.queue", "Hello", { outputs: [{ type: "text", text: "Hello" }] }],
])("%s takes the plain string %s", (command, text, params) => {
  const echo = ({ steps }) => Effect.succeed(steps.map((step) => ({ command, result: step.params })))
  expect(JSON.parse(Effect.runSync(sendArguments([`--command.${command}`, text], "/", echo)).stdout)).toEqual(params)
})

test.each([
  [["--command.ui.press", "control+p"], "control"],
  [["--command.ui.submit", "@README.md is long"], "must be given in JSON"],
  [["--command.ui.typo"], 'Did you mean "--command.ui.type"?'],
  [["--command.ui.type", "{text: 1}"], "not JSON"],
  [["--command.ui.type"], "Write it like this"],
  [["--command.ui.type", '{"txt":"x"}'], "txt"],
  [["--command.ui.press", '{"key":"entr"}'], 'Did you mean "enter"?'],
  [["--command.ui.resize", '{"cols":100000,"rows":40}'], "20 to 1000 columns"],
  [["--command.ui.waitFor", '{"regex":"("}'], "Invalid regular expression"],
  [["--command.ui.click", "{}"], "exactly one of"],
  [["--command.ui.screenshot", '{"name":"../x"}'], "cannot name a screenshot"],
  [["--command.llm.queue", '{"outputs":[{"type":"txt"}]}'], "outputs"],
  [["--command.ui.paste", "@missing.json"], "is not a file"],
  [["--command.ui.enter", "{}", "stray"], "follows no command"],
])("%j is wrong usage", (args, said) => {
  expect(send(args)).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(said) })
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
        const { code, stdout, stderr } = send(words.flat(), cwd)
        expect(code === 0 ? stdout !== "" : code === 2 && stderr.trim() !== "").toBe(true)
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
