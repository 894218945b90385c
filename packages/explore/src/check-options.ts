import { didYouMean, sentences } from "@drive/opencode"
import { type FileSystemError, pathOf, readText } from "@drive/process"
import * as Effect from "effect/Effect"
import { ExploreError } from "./errors.ts"
import type { ExploreSettings } from "./settings.ts"

/** The members that a finding's program spells out. */
const written = ["plugins", "opencode", "ignore"]

/** Those that it has to import. */
const imported = ["project", "config", "tuiConfig", "setup", "actions", "properties"]

/** Fails with an `ExploreError`. */
export const refuse = (message: string): Effect.Effect<never, ExploreError> =>
  Effect.fail(new ExploreError({ message }))

/** Fails on a member that is not among the known ones. */
export function checkMembers(
  what: string,
  given: object,
  known: ReadonlyArray<string>,
): Effect.Effect<void, ExploreError> {
  const unknown = Object.keys(given).find((name) => !known.includes(name))
  return unknown === undefined
    ? Effect.void
    : refuse(sentences(`${what} has no option "${unknown}".`, didYouMean(unknown, known)))
}

/** Fails on an exploration that is wrong. `others` are further members that it may have. */
export const checkSettings = Effect.fnUntraced(function* (
  settings: ExploreSettings,
  others: ReadonlyArray<string> = [],
) {
  yield* checkMembers("An exploration", settings, [...written, ...imported, "module", ...others])
  for (const [name, action] of Object.entries(settings.actions ?? {}))
    if (typeof action.run !== "function") yield* refuse(`The action "${name}" needs a function called run.`)
  if (settings.ignore?.includes("")) yield* refuse("An empty text in ignore would hide every fault.")
})

/** Fails unless the program of a finding can get all that the exploration has. */
export const checkModule = Effect.fnUntraced(function* (
  settings: ExploreSettings,
): Effect.fn.Return<void, ExploreError | FileSystemError> {
  const { module } = settings
  const needed = imported.find((name) => settings[name as keyof ExploreSettings] !== undefined)
  const fix = "Write: export const settings = { module: import.meta.url, ... }"
  if (module === undefined) {
    if (needed !== undefined) yield* refuse(`The program of a finding has to import its ${needed}. ${fix}`)
  } else if (!/\bexport\s+(const\s+|\{[^}]*)\bsettings\b/.test(yield* readText(pathOf(module))))
    yield* refuse(`${pathOf(module)} does not export "settings", which the program of a finding imports. ${fix}`)
})
