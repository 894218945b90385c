// Stands between us and OpenCode, which runs each shell command in a group of its own and may leave it running when it
// ends. The commands can be found only while OpenCode lives, so the signal to end must come here first.
import { messageOf, signalGroup, spawnOwned } from "@drive/process"
import * as Effect from "effect/Effect"
import { endGroupsBelow } from "./strays.ts"

const [input, program = "", ...args] = process.argv.slice(2)
const terminated = new Promise<undefined>((resolve) => process.on("SIGTERM", () => resolve(undefined)))
const told = Effect.promise(() => terminated)

const guard = Effect.gen(function* () {
  const { pid, child, exit } = yield* spawnOwned([program, ...args], { stdio: ["pipe", "inherit", "inherit"] })
  if (child.stdin !== null) process.stdin.pipe(child.stdin, { end: input === "closing" })
  process.on("SIGINT", () => child.kill("SIGINT"))
  const ended = yield* Effect.raceFirst(exit, told)
  if (ended !== undefined) return ended
  // Stopped, it cannot go on to the next step when a command dies.
  signalGroup(pid, "SIGSTOP")
  yield* endGroupsBelow(pid)
  signalGroup(pid, "SIGTERM")
  signalGroup(pid, "SIGCONT")
  return yield* exit
})

const { code, signal } = await Effect.runPromise(Effect.scoped(guard)).catch((error: unknown) => {
  process.stderr.write(`${messageOf(error)}\n`)
  return { code: 1, signal: null }
})
if (signal !== null) process.stderr.write(`OpenCode got ${signal}.\n`)
process.exit(code ?? 1)
