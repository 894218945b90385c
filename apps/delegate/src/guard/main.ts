// Stands between us and OpenCode, which runs each shell command in a group of its own and may leave it running when it
// ends. The signal to end comes here first, even when our own process is killed.
import { endMarked, hasMark, messageOf, signalGroup, spawnOwned } from "@drive/process"
import * as Effect from "effect/Effect"

const [mark = "", input, program = "", ...args] = process.argv.slice(2)
const isMarked = hasMark(mark)
const terminated = new Promise<undefined>((resolve) => process.on("SIGTERM", () => resolve(undefined)))
const told = Effect.promise(() => terminated)

const guard = Effect.gen(function* () {
  yield* Effect.addFinalizer(() => endMarked(isMarked))
  const env = { ...process.env, [mark]: "1" }
  const { pid, child, exit } = yield* spawnOwned([program, ...args], { env, stdio: ["pipe", "inherit", "inherit"] })
  if (child.stdin !== null) process.stdin.pipe(child.stdin, { end: input === "closing" })
  process.on("SIGINT", () => child.kill("SIGINT"))
  const ended = yield* Effect.raceFirst(exit, told)
  if (ended !== undefined) return ended
  // Stopped, it cannot go on to the next step when a command dies.
  signalGroup(pid, "SIGSTOP")
  yield* endMarked(isMarked, pid)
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
