import { createHash } from "node:crypto"
import { basename } from "node:path"
import { type FindError, findProgram, parseProgramChoice, pinnedVersion, type Program } from "@drive/opencode"
import * as Effect from "effect/Effect"
import type { Revision } from "./manifest.ts"

/** An OpenCode to capture. */
export interface Source {
  /** The first part of its sets' ids. */
  readonly id: string
  readonly label: string
  readonly revision?: Revision
  readonly program: Program
}

/** Text as part of a folder's name. */
export const slug = (text: string): string => text.replace(/[^\w.-]+/g, "-")

/** The release or program that a value of `--opencode` names. */
export const programSource = Effect.fnUntraced(function* (
  text: string = pinnedVersion,
): Effect.fn.Return<Source, FindError> {
  const choice = parseProgramChoice(text)
  const program = yield* findProgram(choice)
  const { version, command } = program
  if (choice.version !== undefined) return { id: version, label: version, program }
  const place = createHash("sha256").update(command[0]).digest("hex").slice(0, 6)
  return { id: `${slug(version)}-${place}`, label: `${basename(command[0])} ${version} (${place})`, program }
})
