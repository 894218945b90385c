import { spawn } from "node:child_process"
import { once } from "node:events"
import { resolve } from "node:path"
import { text } from "node:stream/consumers"
import { expect, onTestFinished } from "vitest"

/** The built command. */
export const bin = resolve(import.meta.dirname, "../../dist/bin.cjs")

/** Starts the command. `done` gives `{code, stdout, stderr}`. `env` is added to this process's. */
export function launch(args, { cwd = process.env.DRIVE_TEST_SCRATCH, env = {} } = {}) {
  const child = spawn(process.execPath, [bin, ...args], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  })
  const done = Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")])
  return { child, done: done.then(([stdout, stderr, [code]]) => ({ code, stdout, stderr })) }
}

/** Runs the command to its end. */
export const cli = (args, options?) => launch(args, options).done

/** Runs the command, which must succeed, and gives what it printed, trimmed. */
export async function ok(args, options?) {
  const { code, stdout, stderr } = await cli(args, options)
  expect(code, stderr).toBe(0)
  return stdout.trim()
}

/** The flags of `send` for steps such as `"ui.text"` and `["ui.type", {text: "x"}]`. */
export const flags = (...steps) =>
  steps.flatMap((step) =>
    Array.isArray(step) ? [`--command.${step[0]}`, JSON.stringify(step[1])] : [`--command.${step}`],
  )

/** Sends steps that must succeed, and gives their results. */
export async function send(name, ...steps) {
  const printed = await ok(["send", "--name", name, "--json", ...flags(...steps)])
  return printed.split("\n").map((line) => JSON.parse(line).result)
}

/** The entry of `list` for a name, if it is running. */
export const listed = async (name, options?) =>
  JSON.parse(await ok(["list", "--json"], options)).find((info) => info.name === name)

/** Has an instance stopped when the test ends, if it still runs. */
export const stopLater = (name, options?) =>
  onTestFinished(async () => {
    await cli(["stop", "--name", name], options)
  })

/** Starts an instance for the length of the test, and gives its entry of `list`. */
export async function start(name, args = [], options?) {
  stopLater(name, options)
  await ok(["start", "--name", name, ...args], options)
  return listed(name, options)
}

/** A step that waits for text, with a deadline that only a hang reaches. */
export const waitFor = (wanted) => ["ui.waitFor", { text: wanted, timeout: 60_000 }]
