import { readFileSync } from "node:fs"
import { tryFile } from "@drive/process"
import type { CallToolResult, Tool } from "@modelcontextprotocol/sdk/types.js"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type CommandError, usageError } from "../errors.ts"

/** What a tool gives. */
export type McpContent = CallToolResult["content"]

/** A tool as it is listed, and what a call of it does. */
export interface McpTool {
  readonly definition: Tool
  call(args: Readonly<Record<string, unknown>>): Effect.Effect<McpContent, Error>
}

/** A result that is only text. */
export const textContent = (text: string): McpContent => [{ type: "text", text }]

/** A PNG, and its path. */
export const pictureContent = (path: string): Effect.Effect<McpContent, Error> =>
  tryFile("read", path, () => [
    { type: "image", mimeType: "image/png", data: readFileSync(path, "base64") },
    ...textContent(path),
  ])

/** A parameter that may be left out. */
export const optional = <S extends Schema.Top>(schema: S, description: string): Schema.optionalKey<S["Rebuild"]> =>
  Schema.optionalKey(schema.annotate({ description }))

/** The JSON Schema of some parameters, with more properties beside them. */
export function inputSchemaOf(params: Schema.Top, more: Readonly<Record<string, object>> = {}): Tool["inputSchema"] {
  const { properties, required } = Schema.toJsonSchemaDocument(params).schema as Partial<Tool["inputSchema"]>
  return { type: "object", properties: { ...properties, ...more }, required, additionalProperties: false }
}

/** Checks the arguments of a tool. */
export const decodeArguments = <Params>(
  name: string,
  params: Schema.Codec<Params, unknown>,
  args: unknown,
): Effect.Effect<Params, CommandError> =>
  Effect.mapError(Schema.decodeUnknownEffect(params)(args, { onExcessProperty: "error" }), ({ message }) =>
    usageError(`${name}: ${message.replace(/\s*\n\s*/g, " ")}`),
  )

/** A tool whose arguments are checked here, and whose result is text. */
export const tool = <Params>(
  name: string,
  description: string,
  params: Schema.Codec<Params, unknown>,
  run: (params: Params) => Effect.Effect<string, Error>,
): McpTool => ({
  definition: { name, description, inputSchema: inputSchemaOf(params) },
  call: (args) => decodeArguments(name, params, args).pipe(Effect.flatMap(run), Effect.map(textContent)),
})
