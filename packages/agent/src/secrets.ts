const keyVariables = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "OPENAI_ADMIN_KEY"]

/** Local servers take a placeholder such as "ollama", which is an ordinary word. */
const shortestSecret = 12

/** Keeps API keys out of text and out of child processes. */
export class Secrets {
  private readonly values = new Set<string>()

  constructor(values: ReadonlyArray<string | undefined> = []) {
    for (const value of [...values, ...keyVariables.map((name) => process.env[name])]) this.add(value)
  }

  add(value: string | undefined): void {
    if (value !== undefined && value.length >= shortestSecret) this.values.add(value)
  }

  redact(text: string): string {
    return Array.from(this.values).reduce((rest, value) => rest.replaceAll(value, "[redacted]"), text)
  }

  /** This process's environment, without the variables that name or hold a key. */
  environment(): Record<string, string | undefined> {
    const safe = ([name, value = ""]: [string, string | undefined]): boolean =>
      !keyVariables.includes(name) && this.redact(value) === value
    return Object.fromEntries(Object.entries(process.env).filter(safe))
  }
}
