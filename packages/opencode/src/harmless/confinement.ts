// A harmless instance is not a list of commands to avoid. The system holds both processes to what they need, and
// refuses all else, whichever command, tool or plugin asks for it.
import { existsSync, mkdirSync, realpathSync, symlinkSync } from "node:fs"
import { dirname, join } from "node:path"
import { pathToFileURL } from "node:url"
import {
  type Command,
  type FileSystemError,
  output,
  temporaryFolder,
  tryFile,
  which,
  writeAtomic,
} from "@drive/process"
import { rgPath } from "@vscode/ripgrep"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { pluginFile } from "../assets.ts"
import { compiledFolder, plainBunFlags } from "../checkout.ts"
import type { Layout } from "../environment.ts"
import type { Program } from "../program.ts"
import { type Limits, pluginEnv } from "../protocol.ts"
import { packagesFor, pluginFiles } from "./plugin-files.ts"

/** How to start OpenCode so that it can do no harm. */
export interface Confinement {
  /** Takes the place of the program's command. */
  readonly command: Command
  /** Goes over all other variables. */
  readonly env: Readonly<Record<string, string>>
  /** Takes the place of the shell. It passes simulated calls on to Drive, and runs nothing. */
  readonly shell: string
}

/** Git's own program. The one on PATH may be a launcher for it, and Git starts this one for its subcommands. */
const findGit: Effect.Effect<string | undefined> = Effect.suspend(() => {
  const git = which("git")
  if (git === undefined) return Effect.undefined
  return Effect.match(output([git, "--exec-path"], { env: { PATH: process.env.PATH } }), {
    onSuccess: (folder) => which("git", folder.trim()) ?? git,
    onFailure: () => git,
  })
})

/** It is for Node, since a script for `sh` would need a real shell to be allowed. */
const shellScript = (node: string): string => `#!${node}
if (process.env.${pluginEnv.shellCall}) import(${JSON.stringify(pathToFileURL(pluginFile("stand-in-shell.cjs")))})
else {
  console.error("Not run: this instance is harmless.")
  process.exitCode = 126
}
`

/** The libraries that are installed beside a program, as conda's and Nix's are. */
const librariesOf = (program: string): Array<string> =>
  ["../lib", "../../lib"]
    .map((way) => join(dirname(program), way))
    .filter((folder) => existsSync(join(folder, "../bin")))

/** Confines a program to an instance whose plugins have been linked, and to the listeners at `urls`. */
export const confine = Effect.fnUntraced(function* (
  { command: [program, ...args], checkout }: Program,
  layout: Layout,
  urls: ReadonlyArray<string>,
): Effect.fn.Return<Confinement, FileSystemError, Scope.Scope> {
  const git = yield* findGit
  const onPath = { rg: rgPath, ...(git !== undefined && { git }) }
  const outside = yield* temporaryFolder()
  const [bin, node] = [join(outside, "bin"), join(outside, "node")]
  const shell = join(layout.drive, "harmless", "bash")
  // The first line of a script cannot name a path with a space in it, as Node's may be.
  yield* writeAtomic(shell, shellScript(node), 0o700)
  const limits = yield* tryFile("prepare", outside, (): Limits => {
    mkdirSync(bin)
    for (const [name, path] of Object.entries(onPath)) symlinkSync(path, join(bin, name))
    symlinkSync(process.execPath, node)
    if (checkout !== undefined) mkdirSync(compiledFolder(), { recursive: true })
    const real = (paths: ReadonlyArray<string>): Array<string> => [
      ...new Set(paths.filter((path) => existsSync(path)).map((path) => realpathSync(path))),
    ]
    const programs = real([...Object.values(onPath), process.execPath])
    const source = checkout === undefined ? [] : [checkout, ...packagesFor(checkout)]
    return {
      write: real([layout.home, ...(checkout === undefined ? [] : [compiledFolder()])]),
      read: real([
        pluginFile(""),
        ...source,
        ...pluginFiles(join(layout.drive, "plugins")),
        ...programs.flatMap(librariesOf),
      ]),
      run: real([...programs, shell]),
      ports: urls.map((url) => Number(new URL(url).port)),
    }
  })
  return {
    shell,
    command: [program, ...plainBunFlags, pluginFile("confine.js"), ...args],
    env: { BUN_BE_BUN: "1", PATH: bin, [pluginEnv.limits]: JSON.stringify(limits), [pluginEnv.forbidden]: outside },
  }
})
