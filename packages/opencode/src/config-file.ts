import { join } from "node:path"
import { type FileSystemError, readTextIfPresent } from "@drive/process"
import * as Effect from "effect/Effect"
import { parse, type ParseError, printParseErrorCode } from "jsonc-parser"
import type { Layout } from "./environment.ts"
import { ConfigError } from "./errors.ts"
import { isObject, type JsonObject } from "./json.ts"
import { departures, type Shape } from "./shape.ts"

/** Every place where an instance may have a server config of the user's. */
export const configFiles = ({ config, project }: Layout): ReadonlyArray<string> =>
  [config, project, join(project, ".opencode")].flatMap((folder) => [
    join(folder, "opencode.json"),
    join(folder, "opencode.jsonc"),
  ])

/** Fails on the settings of a server config that OpenCode would drop. */
export function checkConfig(name: string, config: JsonObject, shape: Shape): Effect.Effect<void, ConfigError> {
  const problems = departures(config, shape)
  const message = `OpenCode would ignore these settings of ${name}:\n  ${problems.join("\n  ")}`
  return problems.length === 0 ? Effect.void : Effect.fail(new ConfigError({ message }))
}

/** Parses config, with or without comments and trailing commas. Errors call it `path`. No text is an empty object. */
export const parseConfig = Effect.fnUntraced(function* (
  text: string,
  path: string,
): Effect.fn.Return<JsonObject, ConfigError> {
  const errors: Array<ParseError> = []
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const [error] = errors
  if (error !== undefined) {
    const line = text.slice(0, error.offset).split("\n").length
    return yield* new ConfigError({
      message: `${path}:${line} is not valid JSON: ${printParseErrorCode(error.error)}.`,
    })
  }
  if (value === undefined || isObject(value)) return value ?? {}
  return yield* new ConfigError({ message: `${path} must hold a JSON object.` })
})

/** Reads a config file. A missing one is an empty object. */
export const readConfigFile = (path: string): Effect.Effect<JsonObject, ConfigError | FileSystemError> =>
  Effect.flatMap(readTextIfPresent(path), (text = "") => parseConfig(text, path))
