import { join } from "node:path"
import { type FileSystemError, writeAtomic } from "@drive/process"
import * as Effect from "effect/Effect"
import type { Layout } from "../environment.ts"
import { realShell, standInShell } from "../stand-in.ts"

/**
 * Writes the shell that the server is to use, and gives its path. Only a command typed after `!` gets a login
 * shell, so with `simulated` the model's never run.
 */
export function writeShell(layout: Layout, simulated: boolean): Effect.Effect<string, FileSystemError> {
  const path = join(layout.drive, "bash")
  const script = `#!/bin/sh
unset OPENCODE_SERVER_PASSWORD
${simulated ? `[ "$1" = -l ] || ${standInShell()}\n` : ""}${realShell()}
`
  return Effect.as(writeAtomic(path, script, 0o700), path)
}
