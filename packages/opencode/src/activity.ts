import { Signal } from "@drive/process"
import { ReplyProgress } from "./reply-progress.ts"
import type { SessionNews } from "./step.ts"

/** A retry that is further off than this is not waited for: settling would give up first. */
const distantMs = 30_000

/** What a server's sessions are doing, as its events tell it. */
export class Activity {
  readonly changes = new Signal()
  readonly replies = new ReplyProgress()
  private readonly running = new Set<string>()
  private readonly parents = new Map<string, string>()
  /** The session of each open permission prompt and question. */
  private readonly prompts = new Map<string, string>()
  /** When each session that has failed will try again. */
  private readonly retryTimes = new Map<string, number>()

  constructor(private readonly onStep?: (step: SessionNews) => void) {}

  /** Passes on what an event said of a tool call, a prompt or a failure. */
  tell(step: SessionNews | undefined): void {
    if (step !== undefined) this.onStep?.(step)
  }

  /** Whether no session is running. */
  get idle(): boolean {
    return this.running.size === 0
  }

  /** The running sessions that wait for none of the user, a subagent and a distant retry. */
  get working(): ReadonlyArray<string> {
    const waiting = new Set([...this.prompts.values(), ...[...this.running].map((id) => this.parents.get(id))])
    return [...this.running].filter((id) => !waiting.has(id) && (this.retryTimes.get(id) ?? 0) < Date.now() + distantMs)
  }

  created(session: string, parent: string | undefined): void {
    if (parent !== undefined) this.parents.set(session, parent)
  }

  started(session: string): void {
    this.running.add(session)
    this.changes.notify()
  }

  ended(session: string): void {
    this.running.delete(session)
    this.retryTimes.delete(session)
    for (const [prompt, owner] of this.prompts) if (owner === session) this.prompts.delete(prompt)
    this.changes.notify()
  }

  retries(session: string, at: number): void {
    this.retryTimes.set(session, at)
    this.changes.notify()
  }

  asked(prompt: string, session: string): void {
    this.prompts.set(prompt, session)
    this.changes.notify()
  }

  answered(prompt: string): void {
    this.prompts.delete(prompt)
    this.changes.notify()
  }

  /** Forgets everything, as when the server has ended. */
  reset(): void {
    this.running.clear()
    this.prompts.clear()
    this.retryTimes.clear()
    this.changes.notify()
  }
}
