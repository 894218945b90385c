import { readFileSync, statSync } from "node:fs"
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff"
import * as Effect from "effect/Effect"
import { realPathOf } from "../../../../packages/agent/src/permissions/paths.ts"
import type { Call } from "../engine.ts"
import { textOf } from "./tool-views.ts"

const largestFile = 4 << 20

/** Comparing takes time that grows with the square of the change. */
const maxEditLength = 2000

const read = (path: string): string => {
  const found = statSync(path)
  return found.isFile() && found.size <= largestFile ? readFileSync(path, "utf8") : ""
}

function sides({ name, input }: Call, current: string): readonly [before: string, after: string] {
  if (name === "Write") return [current, textOf(input.content)]
  const [old, replacement] = [textOf(input.old_string), textOf(input.new_string)]
  if (old === "" || !current.includes(old)) return [`${old}\n`, `${replacement}\n`]
  return [current, current[input.replace_all === true ? "replaceAll" : "replace"](old, () => replacement)]
}

/** What a Write or an Edit would change, for OpenCode's permission dialog. */
export function previewEdit(call: Call, directory: string): Effect.Effect<{ filepath: string; diff?: string }> {
  // A link in the project may lead anywhere, and the user must see where.
  const filepath = realPathOf(directory, textOf(call.input.file_path))
  const options = { context: 3, maxEditLength, headerOptions: FILE_HEADERS_ONLY }
  return Effect.try(() => read(filepath)).pipe(
    Effect.orElseSucceed(() => ""),
    Effect.map((current) => ({
      filepath,
      diff: createTwoFilesPatch(filepath, filepath, ...sides(call, current), undefined, undefined, options),
    })),
  )
}
