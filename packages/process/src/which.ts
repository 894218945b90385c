import { accessSync, constants, statSync } from "node:fs"
import { delimiter, resolve } from "node:path"

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

/** The absolute path of a program, found as a shell would: on `path` unless its name has a slash. */
export function which(name: string, path: string = process.env.PATH ?? ""): string | undefined {
  const folders = name.includes("/") ? ["."] : path.split(delimiter).filter(Boolean)
  return folders.map((folder) => resolve(folder, name)).find(isProgram)
}
