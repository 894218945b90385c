import { didYouMean, sentences } from "@drive/opencode"
import { type FileSystemError, pathOf, readText } from "@drive/process"
import * as Effect from "effect/Effect"
import { ExploreError } from "./errors.ts"
import type { Exploration } from "./exploration.ts"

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
export const checkExploration = Effect.fnUntraced(function* (
  exploration: Exploration,
  others: ReadonlyArray<string> = [],
) {
  yield* checkMembers("An exploration", exploration, [...written, ...imported, "module", ...others])
  for (const [name, action] of Object.entries(exploration.actions ?? {}))
    if (typeof action.run !== "function") yield* refuse(`The action "${name}" needs a function called run.`)
  if (exploration.ignore?.includes("")) yield* refuse("An empty text in ignore would hide every fault.")
})

/** Fails unless the program of a finding can get all that the exploration has. */
export const checkModule = Effect.fnUntraced(function* (
  exploration: Exploration,
): Effect.fn.Return<void, ExploreError | FileSystemError> {
  const { module } = exploration
  const needed = imported.find((name) => exploration[name as keyof Exploration] !== undefined)
  const fix = "Write: export const exploration = { module: import.meta.url, ... }"
  if (module === undefined) {
    if (needed !== undefined)
      yield* refuse(`The program of a finding has to import the exploration's ${needed}. ${fix}`)
  } else if (!/\bexport\s+(const\s+|\{[^}]*)\bexploration\b/.test(yield* readText(pathOf(module))))
    yield* refuse(`${pathOf(module)} does not export "exploration", which the program of a finding imports. ${fix}`)
})
