import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { type FileSystemError, tryFile } from "@drive/process"
import { InputError } from "@drive/terminal"
import type * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { isName, nameRule } from "./home.ts"

/** Fails unless `name` can be part of a file's name. */
export const checkName = (what: string, name: string): Result.Result<string, InputError> =>
  isName(name)
    ? Result.succeed(name)
    : Result.fail(new InputError({ message: `${JSON.stringify(name)} cannot name ${what}. Use ${nameRule}.` }))

/** The first of `name.ext`, `name-2.ext` and so on that is free in a folder, which is created. */
export function freePath(folder: string, name: string, extension: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  for (let number = 1; ; number++) {
    const path = join(folder, `${name}${number > 1 ? `-${number}` : ""}${extension}`)
    if (!existsSync(path)) return path
  }
}

/** Writes a new file, never over an older one, and gives its path. */
export const saveMedia = (
  folder: string,
  name: string,
  extension: string,
  content: Uint8Array | string,
): Effect.Effect<string, FileSystemError> =>
  tryFile("write to", folder, () => {
    const path = freePath(folder, name, extension)
    try {
      writeFileSync(path, content)
    } catch (cause) {
      rmSync(path, { force: true })
      throw cause
    }
    return path
  })
