// The commands that speak to a supervisor with nothing else loaded.
import { connect } from "node:net"
import { meansNobody, Peer, readHolder } from "@drive/process"
import { exitCode, noInstanceMessage } from "./exit-codes.ts"
import { lockPath } from "./paths.ts"
import { print } from "./print.ts"
import type { Closed, Printed, SupervisorApi } from "./protocol.ts"

type Supervisor = Peer<SupervisorApi, object>

const failure = (code: number, message: string): Printed => ({ stdout: "", stderr: `${message}\n`, code })

async function askAt<A>(name: string, ask: (supervisor: Supervisor) => Promise<A>): Promise<A | Printed> {
  const absent = failure(exitCode.noInstance, noInstanceMessage(name))
  const holder = readHolder(lockPath(name))
  if (holder === undefined) return absent
  let connected = false
  let unreached = absent
  const socket = connect(holder.socket, () => (connected = true)).once("error", (error: NodeJS.ErrnoException) => {
    if (!meansNobody(error.code)) unreached = failure(exitCode.failure, `Could not reach "${name}": ${error.message}`)
  })
  return ask(new Peer(socket, {})).catch((error: Error) => {
    if (!socket.destroyed) throw error
    return connected ? failure(exitCode.failure, `The instance "${name}" ended before it answered.`) : unreached
  })
}

const failed = ({ message }: Error): Printed => failure(exitCode.failure, message)

function exitWith({ stdout, stderr, code }: Printed): never {
  print(1, stdout)
  print(2, stderr)
  return process.exit(code)
}

/** Hands the arguments of `send` to an instance, prints its reply and exits. The instance does all the checking. */
export function send(name: string, args: ReadonlyArray<string>): Promise<never> {
  // Only @FILE needs the working folder, which a restart may have replaced.
  const cwd = (): string => (args.some((arg) => /(^|=)@/.test(arg)) ? process.cwd() : "/")
  return askAt(name, async (supervisor) => supervisor.call("send", { args, cwd: cwd() }))
    .catch(failed)
    .then(exitWith)
}

/** What the user is told of an instance that has stopped. */
export const describeClosed = ({ recordings, errors, kept }: Closed): Printed => ({
  stdout: recordings.map((path) => `${path}\n`).join(""),
  stderr: [...(kept === undefined ? [] : [`The artifacts are kept in ${kept}`]), ...errors, ""].join("\n"),
  code: errors.length > 0 ? exitCode.failure : 0,
})

/** A supervisor that takes longer to answer may have been suspended. */
const promptMs = 1000

async function stopIfPrompt(supervisor: Supervisor): Promise<Printed | undefined> {
  const gone = new Promise((resolve) => supervisor.socket.once("close", resolve))
  const late = new Promise<undefined>((resolve) => setTimeout(() => resolve(undefined), promptMs).unref())
  const info = await Promise.race([supervisor.call("info", null).catch(() => undefined), late])
  if (info === undefined) return void supervisor.socket.destroy()
  const closed = await supervisor.call("stop", null)
  await gone
  return describeClosed(closed)
}

/** Stops an instance that answers at once, and exits. It returns for any other, which the whole command deals with. */
export async function stop(name: string): Promise<void> {
  const printed = await askAt(name, stopIfPrompt).catch(failed)
  if (printed !== undefined) exitWith(printed)
}
