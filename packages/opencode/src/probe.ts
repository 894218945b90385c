import { createHash } from "node:crypto"
import { statSync } from "node:fs"
import { join } from "node:path"
import {
  type Command,
  complete,
  describeExit,
  type FileSystemError,
  type ProcessError,
  readTextIfPresent,
  temporaryFolder,
  tryFile,
  writeAtomic,
} from "@drive/process"
import * as Effect from "effect/Effect"
import { cacheFolder } from "./cache.ts"
import { OpenCodeError } from "./errors.ts"

type ProbeError = OpenCodeError | ProcessError | FileSystemError

/** A file this large is OpenCode itself. A smaller one is a wrapper, and what it runs may change while it does not. */
const smallestBinary = 10 << 20

const probeSeconds = 60

const ask = (command: Command, env: NodeJS.ProcessEnv): Effect.Effect<string, ProbeError> =>
  Effect.flatMap(temporaryFolder(), (home) =>
    complete([...command, "--version"], {
      cwd: home,
      env: { PATH: process.env.PATH, ...env, HOME: home, TMPDIR: home },
    }),
  ).pipe(
    Effect.scoped,
    Effect.timeoutOrElse({
      duration: probeSeconds * 1000,
      orElse: () =>
        new OpenCodeError({ message: `${command.join(" ")} --version gave no answer in ${probeSeconds} s.` }),
    }),
    Effect.flatMap((result) => {
      const version = /^(?:opencode\S* )?v?(\d+\.\d+\.\d+\S*|local)\s*$/im.exec(result.stdout)?.[1]
      if (result.code === 0 && version !== undefined) return Effect.succeed(version)
      const said = (result.stdout + result.stderr).trim().slice(-2000)
      const how = `with --version it ended with ${describeExit(result)} and printed ${said ? `\n${said}` : "nothing."}`
      return new OpenCodeError({ message: `${command.join(" ")} does not look like OpenCode: ${how}` })
    }),
  )

/** The version that a program reports. Asking costs a fifth of a boot, so a binary's answer is kept until it changes. */
export const probeVersion = Effect.fnUntraced(function* (
  command: Command,
  env: NodeJS.ProcessEnv = {},
): Effect.fn.Return<string, ProbeError> {
  const { size, ino, ctimeMs } = yield* tryFile("read", command[0], () => statSync(command[0]))
  if (command.length > 1 || size < smallestBinary) return yield* ask(command, env)
  const identity = createHash("sha256").update([command[0], size, ino, ctimeMs].join("\0")).digest("hex")
  const note = join(cacheFolder(), "versions", identity)
  const known = yield* readTextIfPresent(note)
  return known ?? (yield* Effect.tap(ask(command, env), (version) => Effect.ignore(writeAtomic(note, version))))
})
