// A setting that OpenCode would ignore is a mistake in a program's own options, but usual in the files of a real user.
import { relative } from "node:path"
import type { FileSystemError } from "@drive/process"
import * as Effect from "effect/Effect"
import { ConfigError } from "./errors.ts"
import type { InstanceSetup } from "./generation.ts"
import { isObject, type JsonObject, valueAt } from "./json.ts"
import { checkTheme } from "./themes.ts"
import type { Problem } from "./validate.ts"

/** Some settings, as they are checked. */
interface Settings {
  /** Finishes "OpenCode would ignore these". */
  readonly what: string
  /** Those that the program gave, in the spelling that the problems use. */
  readonly own: ReadonlyArray<JsonObject>
}

/** Fails on the problems that lie in the program's own settings. The others go into the instance's notice. */
export function reportProblems(
  { notices }: InstanceSetup,
  { what, own }: Settings,
  problems: ReadonlyArray<Problem>,
): Effect.Effect<void, ConfigError> {
  const mistakes = problems.filter(({ path }) => own.some((settings) => valueAt(settings, path) !== undefined))
  const lines = mistakes.map(({ message }) => `\n  ${message}`).join("")
  if (mistakes.length > 0) return new ConfigError({ message: `OpenCode would ignore these ${what}:${lines}` })
  return Effect.sync(() => problems.forEach(({ message }) => notices.add(`Among the ${what}: ${message}`)))
}

/** As `reportProblems`, for one file of the server's config. */
export const reportConfigProblems = (
  setup: InstanceSetup,
  { file, own }: { readonly file: string; readonly own: JsonObject },
  problems: ReadonlyArray<Problem>,
): Effect.Effect<void, ConfigError> =>
  reportProblems(setup, { what: `settings of ${relative(setup.layout.home, file)}`, own: [own] }, problems)

/** The server's only word of a setting that it dropped is a line in its log. */
export function reportDropped(setup: InstanceSetup, log: string, own: JsonObject): Effect.Effect<void, ConfigError> {
  const lines = log.matchAll(
    /(?:normalization|compatibility) diagnostic" source="?(.+?)"? path="?\$?\.?(.*?)"? kind=(?:invalid|unsupported) action="(.*?)"/g,
  )
  const report = ([, file = "", key = "", action]: RegExpExecArray): Effect.Effect<void, ConfigError> =>
    reportConfigProblems(setup, { file, own }, [
      { path: [/[\w$-]+/.exec(key)?.[0] ?? ""], message: `${key}: ${action}` },
    ])
  return Effect.forEach(lines, report, { discard: true })
}

/** Reports the problems of the TUI's settings, and takes those out: one would make OpenCode discard its whole file. */
export const dropTuiProblems = (
  setup: InstanceSetup,
  { all, own }: { readonly all: JsonObject; readonly own: Settings["own"] },
  problems: ReadonlyArray<Problem>,
): Effect.Effect<void, ConfigError> =>
  Effect.map(reportProblems(setup, { what: "TUI settings", own }, problems), () => {
    for (const { path } of problems) {
      const parent = valueAt(all, path.slice(0, -1))
      if (isObject(parent)) delete parent[path.at(-1) ?? ""]
    }
  })

/** What is wrong with the theme that is named at `path`, if anything. See `checkTheme` for `formats`. */
export function themeProblems(
  setup: InstanceSetup,
  { all, path }: { readonly all: JsonObject; readonly path: ReadonlyArray<string> },
  formats: ReadonlyArray<string>,
): Effect.Effect<ReadonlyArray<Problem>, FileSystemError> {
  const name = valueAt(all, path)
  if (typeof name !== "string") return Effect.succeed([])
  return checkTheme(setup, name, formats).pipe(
    Effect.as([]),
    Effect.catchTag("ConfigError", ({ message }) => Effect.succeed([{ path, message }])),
  )
}
