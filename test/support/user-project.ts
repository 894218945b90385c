import { execFile } from "node:child_process"
import { cpSync, symlinkSync } from "node:fs"
import { join, resolve } from "node:path"
import { promisify } from "node:util"
import { scratch } from "./files.ts"

/** The root of the checkout. */
export const root = resolve(import.meta.dirname, "../..")

/** A project that tests with Vitest. The built package is in its node_modules, and all else in the folder above. */
export function vitestProject(files = {}) {
  const own = Object.entries({ "package.json": '{"type":"module"}', ...files })
  const above = scratch(Object.fromEntries(own.map(([name, text]) => [`project/${name}`, text])))
  const folder = join(above, "project")
  symlinkSync(join(root, "node_modules"), join(above, "node_modules"))
  for (const part of ["package.json", "dist/lib", "dist/pty", "dist/assets", "dist/types"])
    cpSync(join(root, part), join(folder, "node_modules/opencode-drive", part), { recursive: true })
  cpSync(join(root, "examples/plugin/vitest.config.ts"), join(folder, "vitest.config.ts"))
  return folder
}

/** Runs a program as a user's shell would, outside CI and this Vitest. Gives `{code, printed}`. */
export function exec(cwd, program, args, more = {}) {
  const { HOME, XDG_CACHE_HOME, OPENCODE_DRIVE_HOME, OPENCODE_DRIVE_OPENCODE } = process.env
  const PATH = `${join(root, "node_modules/.bin")}:${process.env.PATH}`
  const env = { PATH, HOME, XDG_CACHE_HOME, OPENCODE_DRIVE_HOME, OPENCODE_DRIVE_OPENCODE, NO_COLOR: "1", ...more }
  return promisify(execFile)(program, args, { cwd, env })
    .catch((failure) => failure)
    .then(({ code = 0, stdout, stderr }) => ({ code, printed: stdout + stderr }))
}

/** Type-checks one file of a project, strictly. */
export const typeCheck = (cwd, file) =>
  exec(cwd, "tsc", ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node", file])
