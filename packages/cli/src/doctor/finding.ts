/** What one check found. With an `error` no instance can start; with a `warning` some feature or instance is unwell. */
export interface Finding {
  readonly check: string
  readonly status: "ok" | "warning" | "error"
  readonly found: string
  readonly fix?: string
}

/** A finding, before it is given the name of its check. */
export type Diagnosis = Omit<Finding, "check">

/** All is well. */
export const ok = (found: string): Diagnosis => ({ status: "ok", found })

/** Something is wrong, though instances can start. */
export const warning = (found: string, fix: string): Diagnosis => ({ status: "warning", found, fix })
