import type { ToolResult } from "./types.ts"

const keyVariables = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "OPENAI_ADMIN_KEY"]

/** Local servers take a placeholder such as "ollama", which is an ordinary word. */
const shortestSecret = 12

/** Longer than what the keys of one provider have in common. */
const tellingStart = 20

/** Replaces `secret` where its end is missing, as in a line that a tool has cut. */
function withoutStart(text: string, secret: string): string {
  const [start, end] = [secret.slice(0, tellingStart), secret.slice(tellingStart)]
  const [before, ...pieces] = text.split(start)
  const after = pieces.map((piece) => {
    let length = 0
    while (length < end.length && piece[length] === end[length]) length++
    return piece.slice(length)
  })
  return [before, ...after].join(redacted)
}

/** What stands in the place of a key. */
export const redacted = "[redacted]"

/** Keeps API keys out of text and out of child processes. */
export class Secrets {
  private readonly values = new Set<string>()

  constructor(values: ReadonlyArray<string | undefined> = []) {
    for (const value of [...values, ...keyVariables.map((name) => process.env[name])]) this.add(value)
  }

  add(given: string | undefined): void {
    const value = given?.trim() ?? ""
    if (value.length >= shortestSecret) this.values.add(value)
  }

  redact(text: string): string {
    const values = Array.from(this.values)
    // Whole ones go first, since two may start alike.
    return values.reduce(
      withoutStart,
      values.reduce((rest, value) => rest.replaceAll(value, redacted), text),
    )
  }

  /** A result with no key in its output or its metadata. */
  redactResult({ output, metadata, ...rest }: ToolResult): ToolResult {
    const fields = Object.entries(metadata ?? {}).map(
      ([name, value]) => [name, typeof value === "string" ? this.redact(value) : value] as const,
    )
    return { ...rest, output: this.redact(output), metadata: metadata && Object.fromEntries(fields) }
  }

  /** This process's environment, without the variables that name or hold a key. */
  environment(): Record<string, string | undefined> {
    const safe = ([name, value = ""]: [string, string | undefined]): boolean =>
      !keyVariables.includes(name) && this.redact(value) === value
    return Object.fromEntries(Object.entries(process.env).filter(safe))
  }
}
