const unitMs: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000 }

/** The milliseconds of a time such as `90s`, `5m` or `1.5h`. Undefined for any other text, or for no time at all. */
export function parseTime(text: string): number | undefined {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)([smh])$/.exec(text) ?? []
  return Number(amount) * (unitMs[unit] ?? 0) || undefined
}
