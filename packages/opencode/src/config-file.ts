import { type FileSystemError, readTextIfPresent } from "@drive/process"
import * as Effect from "effect/Effect"
import { parse, type ParseError, printParseErrorCode } from "jsonc-parser"
import { ConfigError } from "./errors.ts"
import { isObject, type JsonObject } from "./json.ts"

/** Reads a config file, with or without comments and trailing commas. A missing or empty file is an empty object. */
export const readConfigFile = Effect.fnUntraced(function* (
  path: string,
): Effect.fn.Return<JsonObject, ConfigError | FileSystemError> {
  const text = (yield* readTextIfPresent(path)) ?? ""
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
