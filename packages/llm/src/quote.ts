import { advance } from "./chunks.ts"
import type { Output } from "./llm.ts"

const longestArgument = 120
const mostOutputs = 8

function argumentOf(output: Output): unknown {
  const { type: _, ...fields } = output
  switch (output.type) {
    case "text":
    case "reasoning":
      return output.text
    case "pause":
      return output.milliseconds
    case "toolCall":
      return { id: output.id, name: output.name, input: output.input }
    case "raw":
      return output.chunk
    case "finish":
      return output.reason
    case "gate":
      return output.name
    case "disconnect":
      return undefined
    case "error":
    case "usage":
      return fields
  }
}

function quote(output: Output): string {
  const argument = JSON.stringify(argumentOf(output)) ?? ""
  const end = advance(argument, 0, longestArgument)
  return `Llm.${output.type}(${argument.slice(0, end)}${end < argument.length ? "…" : ""})`
}

/** A response on one line, much as a program would write it, with long parts cut short. */
export function quoteResponse(outputs: ReadonlyArray<Output>): string {
  const more = outputs.length > mostOutputs ? [`and ${outputs.length - mostOutputs} more`] : []
  return [...outputs.slice(0, mostOutputs).map(quote), ...more].join(", ") || "(an empty response)"
}
