import type { SDKUserMessage } from "@anthropic-ai/claude-agent-sdk"
import { formatPatch, type StructuredPatchHunk } from "diff"
import type { Details, EngineEvent } from "../engine.ts"

/** The members of Claude Code's structured results that the TUI has a use for. */
interface Structured {
  readonly filePath?: string
  readonly structuredPatch?: Array<StructuredPatchHunk>
  readonly numFiles?: number
  readonly numLines?: number
  readonly status?: string
  readonly stdout?: string
}

function detailsOf(
  { filePath, structuredPatch: hunks, numFiles, numLines, status, stdout }: Structured,
  output: string,
): Details {
  const names = { oldFileName: filePath ?? "", newFileName: filePath ?? "", oldHeader: undefined, newHeader: undefined }
  const failure = /^Exit code (\d+)/.exec(output)?.[1]
  return {
    diff: hunks && formatPatch({ ...names, hunks }),
    count: numLines ?? numFiles,
    exit: stdout === undefined ? (failure === undefined ? undefined : Number(failure)) : 0,
    background: status === "async_launched",
  }
}

/** The results of calls in a message that goes to the model. */
export function resultsOf({ message: { content }, tool_use_result: structured }: SDKUserMessage): Array<EngineEvent> {
  return (typeof content === "string" ? [] : content).flatMap((block) => {
    if (block.type !== "tool_result") return []
    const { content: given = "", tool_use_id: id, is_error: isError = false } = block
    const text =
      typeof given === "string" ? given : given.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n")
    const output = text.replace(/^<tool_use_error>(.*)<\/tool_use_error>$/s, "$1")
    return [{ type: "result", id, output, isError, ...detailsOf(Object(structured) as Structured, output) }]
  })
}
