// OpenCode's own program runs this first, as plain Bun. It takes on the limits and then becomes OpenCode, so that no
// thread or child of OpenCode's is ever without them. If it cannot, OpenCode does not start.
import { dlopen, ptr } from "bun:ffi"
import { type Limits, pluginEnv } from "../protocol.ts"
import { loadedLibraries, restrictSelf } from "./landlock.ts"
import { seatbeltProfile } from "./seatbelt.ts"

/** Replaces this process. */
function exec(libc: string, command: ReadonlyArray<string>, env: NodeJS.ProcessEnv): never {
  const { execve } = dlopen(libc, { execve: { args: ["ptr", "ptr", "ptr"], returns: "i32" } }).symbols
  const lists = [command, Object.entries(env).map(([name, value]) => `${name}=${value}`)]
  const texts = lists.map((list) => list.map((text) => Buffer.from(`${text}\0`)))
  const tables = texts.map((list) => BigUint64Array.from([...list.map((text) => ptr(text)), 0], BigInt))
  execve(...[texts[0]?.[0], ...tables].map((bytes) => (bytes ? ptr(bytes) : 0)))
  throw new Error(`${texts[0]?.[0]?.toString().slice(0, -1)} could not be started`)
}

function confine(): never {
  const { [pluginEnv.limits]: given = "", BUN_BE_BUN: _, ...env } = process.env
  const asked = JSON.parse(given) as Limits
  const limits = { ...asked, run: [...asked.run, process.execPath] }
  const command = [process.execPath, ...process.argv.slice(2)]
  if (process.platform === "darwin")
    exec("/usr/lib/libSystem.B.dylib", ["/usr/bin/sandbox-exec", "-p", seatbeltProfile(limits), ...command], env)
  const { libc, loader } = loadedLibraries()
  restrictSelf(libc, { ...limits, run: [...limits.run, loader] })
  exec(libc, command, env)
}

try {
  confine()
} catch (cause) {
  console.error(`OpenCode cannot be made harmless here: ${(cause as Error).message}.`)
  process.exit(126)
}
