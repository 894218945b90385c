import type { ToolCall } from "./transports/transport.ts"

const editingTools = new Set(["write", "edit", "patch", "apply_patch"])
const readingTools = new Set([
  "read",
  "grep",
  "glob",
  "list",
  "webfetch",
  "websearch",
  "todowrite",
  "skill",
  "question",
])
const subjectFields = ["command", "pattern", "path", "filePath", "filepath", "url", "query", "description"]

/** What a call is about: its command, files, pattern or address. */
export function subjectsOf({ input }: ToolCall): ReadonlyArray<string> {
  if (typeof input.patchText === "string") {
    const headers = input.patchText.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)
    return Array.from(headers, ([, path = ""]) => path.trim())
  }
  const subject = subjectFields.map((field) => input[field]).find((value) => typeof value === "string")
  return subject === undefined ? [] : [subject]
}

/** The files that a call changes when it succeeds; undefined when its input does not tell, as with a shell command. */
export const filesOf = (call: ToolCall): ReadonlyArray<string> | undefined =>
  editingTools.has(call.name) ? subjectsOf(call) : readingTools.has(call.name) ? [] : undefined
