/** What one check found. With an `error` no instance can start; with a `warning` some feature or instance is unwell. */
export interface Finding {
  readonly check: string
  readonly status: "ok" | "warning" | "error"
  readonly found: string
  readonly fix?: string
}

/** A finding, before it is given the name of its check. */
export type Verdict = Omit<Finding, "check">

/** All is well. */
export const ok = (found: string): Verdict => ({ status: "ok", found })

/** Something is wrong, though instances can start. */
export const warning = (found: string, fix: string): Verdict => ({ status: "warning", found, fix })
