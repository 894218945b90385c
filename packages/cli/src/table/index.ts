import { shellQuote } from "@drive/process"
import type { SendCommand } from "./command.ts"
import { llmCommands } from "./llm.ts"
import { traceCommands } from "./trace.ts"
import { uiCommands } from "./ui.ts"

/** Every command of a live instance. */
export const commands: ReadonlyArray<SendCommand> = [...uiCommands, ...llmCommands, ...traceCommands]

/** The flag of `send` that runs a command. */
export const flagOf = ({ name }: SendCommand): string => `--command.${name}`

/** A command as it is written in a shell. */
export function usageOf(command: SendCommand): string {
  const { bare, example } = command
  const forms = [...(bare ? [shellQuote(bare.example)] : []), ...(example ? [`'${JSON.stringify(example)}'`] : [])]
  return `${flagOf(command)} ${forms.join(" or ")}`.trimEnd()
}

/** A command's result as text. */
export const resultText = (result: unknown): string =>
  result === null ? "success" : typeof result === "string" ? result : JSON.stringify(result)
