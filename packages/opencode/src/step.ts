/** News of a tool call, a prompt or a failure in a session. Those with one `id` tell of the same. */
export interface SessionNews {
  readonly id: string
  readonly lane: "tool" | "prompt" | "model"
  /** The first has one. */
  readonly title?: string | undefined
  readonly input?: unknown
  readonly output?: string | undefined
  readonly error?: string | undefined
  readonly ended?: boolean
}

/** The step of a session that failed. */
export const sessionFailed = (error: string): SessionNews => ({
  id: "",
  lane: "model",
  title: "The session failed",
  error,
  ended: true,
})
