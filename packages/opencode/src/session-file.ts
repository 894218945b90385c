import { statSync } from "node:fs"
import { parseJsonFile } from "@drive/frame"
import { type FileSystemError, messageOf, readText, tryFile } from "@drive/process"
import * as Effect from "effect/Effect"
import { ConfigError } from "./errors.ts"
import type { Generation } from "./generation.ts"
import { generationOf } from "./generations.ts"
import { isObject } from "./json.ts"
import type { SessionExport, Transcript } from "./transcript.ts"

const mostBytes = 256 << 20

/** A file that `opencode export` wrote. */
export interface SessionFile {
  readonly transcript: Transcript
  /** The session for a generation to store: whole for the one that exported it, and otherwise its transcript. */
  exportFor(generation: Generation): SessionExport
}

/** v1 says what it exports in a line of its own, which `2>&1` puts into the file. */
const withoutBanner = (text: string): string => text.replace(/^Exporting session: .*/, "")

function parseExport(text: string): SessionExport {
  const value = parseJsonFile(withoutBanner(text))
  const { info, messages } = isObject(value) ? value : {}
  if (!isObject(info) || typeof info.id !== "string" || !/^ses[\w-]*$/.test(info.id))
    throw new Error('it has no "info" with the id of a session')
  if (!Array.isArray(messages) || !messages.every(isObject)) throw new Error('it has no list of "messages"')
  return { info, messages }
}

/** Reads an export of either generation. */
export const readSessionFile = Effect.fnUntraced(function* (
  path: string,
): Effect.fn.Return<SessionFile, ConfigError | FileSystemError> {
  const refuse = (cause: unknown): ConfigError =>
    new ConfigError({ message: `${path} is not a session that "opencode export" wrote: ${messageOf(cause)}`, cause })
  const { size } = yield* tryFile("read", path, () => statSync(path))
  if (size > mostBytes)
    return yield* new ConfigError({ message: `${path} is over the limit of ${mostBytes >> 20} MB.` })
  const text = yield* readText(path)
  const exported = yield* Effect.try({ try: () => parseExport(text), catch: refuse })
  const source = yield* generationOf({ generation: "slug" in exported.info ? 1 : 2 })
  const transcript = yield* Effect.try({ try: () => source.sessions.read(exported), catch: refuse })
  return { transcript, exportFor: (wanted) => (wanted === source ? exported : wanted.sessions.write(transcript)) }
})
