// OpenCode's own program runs this first, as plain Bun. It takes on the limits and then becomes OpenCode, so that no
// thread or child of OpenCode's is ever without them. If it cannot, OpenCode does not start.
import { dlopen, ptr } from "bun:ffi"
import { join } from "node:path"
import { ancestors } from "@drive/process"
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

/** Before 1.4, Bun finds no module unless it may list each folder above it. */
const mustList = /^1\.[0-3]\./.test(process.versions.bun ?? "")

function confine(): never {
  const { [pluginEnv.limits]: given = "", BUN_BE_BUN: _, ...env } = process.env
  const asked = JSON.parse(given) as Limits
  const limits = { ...asked, run: [...asked.run, process.execPath] }
  const command = [process.execPath, ...process.argv.slice(2)]
  if (process.platform === "darwin") {
    const list = mustList ? [...limits.read, ...limits.write].flatMap(ancestors) : []
    exec(
      "/usr/lib/libSystem.B.dylib",
      ["/usr/bin/sandbox-exec", "-p", seatbeltProfile({ ...limits, list }), ...command],
      env,
    )
  }
  const { libc, loader } = loadedLibraries()
  limits.run.push(loader)
  // Landlock cannot allow a folder without those below it. So all may be listed, until the second stage ends that.
  restrictSelf(libc, { ...limits, list: mustList ? ["/"] : [] })
  const secondStage = {
    [pluginEnv.secondStage]: join(import.meta.dirname, "second-stage.js"),
    [pluginEnv.limits]: JSON.stringify(limits),
  }
  exec(libc, command, { ...env, ...(mustList && secondStage) })
}

try {
  confine()
} catch (cause) {
  console.error(`OpenCode cannot be made harmless here: ${(cause as Error).message}.`)
  process.exit(126)
}
