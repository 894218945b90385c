import { resolve } from "node:path"
import * as Effect from "effect/Effect"
import { ConfigError } from "./errors.ts"
import { isObject, type Json } from "./json.ts"
import { Rule } from "./shape.ts"

const isKey = (value: Json): boolean =>
  typeof value === "string" || (isObject(value) && ("name" in value || "key" in value))

/** What a command may be bound to. */
export const keyRule = new Rule(
  "a key, a list of keys or false",
  (value) => value === false || (Array.isArray(value) ? value.every(isKey) : isKey(value)),
)

/** A plugin's name or `[name, options]`, with a relative path meant from `folder`, where it was written. */
export function anchorPlugin(entry: Json, folder: string): Json {
  if (Array.isArray(entry)) return entry.map((part: Json) => anchorPlugin(part, folder))
  return typeof entry === "string" && /^\.\.?\//.test(entry) ? resolve(folder, entry) : entry
}

/** Fails if there are any problems with the TUI's settings. */
export const refuseTuiSettings = (problems: ReadonlyArray<string>): Effect.Effect<void, ConfigError> =>
  problems.length === 0
    ? Effect.void
    : Effect.fail(new ConfigError({ message: `OpenCode would ignore these TUI settings:\n  ${problems.join("\n  ")}` }))
