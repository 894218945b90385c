import { messageOf, Signal } from "@drive/process"
import type { UserMessage } from "@opencode-ai/sdk/v2/types"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Scope from "effect/Scope"
import * as Semaphore from "effect/Semaphore"
import type { Choice, Conversation, Engine, EngineEvent, Host, Prompt } from "../engine.ts"
import { makeAsking } from "./asking.ts"
import type { AllDialogs } from "./dialogs.ts"
import { compactionPart, type Mirror } from "./mirror.ts"
import { viewFor } from "./views.ts"
import type { UserPart } from "./writer.ts"

/** An engine that has not stopped this long after an interruption is closed. */
const stopGraceMs = 5000

/** What a runner works with. */
export interface RunnerContext {
  readonly engine: Engine
  readonly dialogs: AllDialogs
  readonly scope: Scope.Scope
  /** Makes room for one more conversation, and gives the state that the session's last one saved. */
  readonly prepare: Effect.Effect<unknown, Error>
}

/** Waits until a turn is over. Interrupting the wait leaves the turn running. */
export type Answered = Effect.Effect<unknown>

/** Runs the turns of one session, one at a time, on a conversation that it opens when it needs one. */
export class Runner {
  private readonly changes = new Signal()
  private readonly turn = Semaphore.makeUnsafe(1)
  private readonly turns = new Set<Fiber.Fiber<void>>()
  private live: { readonly conversation: Conversation; readonly scope: Scope.Closeable } | undefined
  private working = false
  /** Why the engine is being stopped, if it is. It is `finished` where that cuts nothing short. */
  private stopping: "interrupted" | "refused" | "finished" | undefined

  private readonly notStopping = Effect.asVoid(this.changes.until(() => this.stopping === undefined || undefined))

  constructor(
    private readonly mirror: Mirror,
    private readonly context: RunnerContext,
  ) {}

  get busy(): boolean {
    return this.turns.size > 0 || this.working
  }

  get isOpen(): boolean {
    return this.live !== undefined
  }

  /** Shows the user's message at once, and answers it after those before it. */
  prompt(prompt: Prompt, choice: Choice, parts: ReadonlyArray<UserPart>, id?: string): Effect.Effect<Answered> {
    const view = viewFor(this.context.engine, prompt.text, choice)
    const work = view
      ? Effect.map(view, (text) => this.mirror.root.notice(text))
      : this.withConversation(choice, (conversation) => conversation.run(prompt, choice))
    return this.enqueue(() => this.mirror.root.user(choice, parts, id), work)
  }

  compact(choice: Choice): Effect.Effect<Answered> {
    const work = Effect.acquireUseRelease(
      Effect.sync(() => (this.mirror.compacting = true)),
      () => this.withConversation(choice, (conversation) => conversation.compact(choice)),
      () => Effect.sync(() => (this.mirror.compacting = false)),
    )
    return this.enqueue(() => this.mirror.root.user(choice, [compactionPart(false)]), work)
  }

  /** Stops the turn that runs, drops those that wait, and ends when the session is idle. */
  stop(why: "interrupted" | "refused" = "interrupted"): Effect.Effect<void> {
    return Effect.suspend(() => {
      if (!this.busy) return Effect.void
      // An engine says that it is idle a moment after the end of its turn.
      this.stopping ??= this.turns.size > 0 || this.mirror.isUnderWay ? why : "finished"
      return Effect.timeoutOrElse(Effect.andThen(this.live?.conversation.interrupt ?? Effect.void, this.notStopping), {
        duration: stopGraceMs,
        orElse: () => Effect.andThen(Fiber.interruptAll([...this.turns]), this.release),
      })
    })
  }

  /** Closes the conversation. The next prompt opens it again. */
  readonly release: Effect.Effect<void> = Effect.suspend(() => {
    const { live } = this
    this.live = undefined
    const closed = live ? Scope.close(live.scope, Exit.void) : Effect.void
    return Effect.map(closed, () => this.receive({ type: "working", working: false }))
  })

  private enqueue(show: () => UserMessage, work: Effect.Effect<void, Error>): Effect.Effect<Answered> {
    return Effect.gen({ self: this }, function* () {
      // A prompt that comes just after an interruption must not be dropped with those before it.
      yield* this.notStopping
      const message = show()
      const answer = Effect.suspend(() => {
        if (this.stopping) return Effect.void
        this.mirror.root.end()
        this.mirror.root.prompt = message
        const whole = Effect.map(work, () => (this.stopping ? undefined : this.mirror.root.end()))
        return Effect.catchCause(whole, (cause) => (Cause.hasInterruptsOnly(cause) ? Effect.void : this.fail(cause)))
      })
      const fiber = yield* Effect.forkIn(this.turn.withPermit(answer), this.context.scope)
      this.turns.add(fiber)
      this.update()
      fiber.addObserver(() => {
        this.turns.delete(fiber)
        this.update()
      })
      return Effect.andThen(Fiber.await(fiber), this.notStopping)
    })
  }

  private fail(cause: Cause.Cause<unknown>): Effect.Effect<void> {
    this.receive({ type: "failure", message: messageOf(Cause.squash(cause)) })
    return this.release
  }

  private withConversation(
    choice: Choice,
    use: (conversation: Conversation) => Effect.Effect<void, Error>,
  ): Effect.Effect<void, Error> {
    const { engine, prepare } = this.context
    return Effect.gen({ self: this }, function* () {
      if (this.live?.conversation.ended) yield* this.release
      if (this.live === undefined) {
        const state = yield* prepare
        const scope = Scope.forkUnsafe(this.context.scope)
        const conversation = yield* engine.open(this.host(), choice, state).pipe(
          Scope.provide(scope),
          Effect.onError(() => Scope.close(scope, Exit.void)),
        )
        this.live = { conversation, scope }
      }
      if (!this.stopping) yield* use(this.live.conversation)
    })
  }

  private host(): Host {
    const { mirror, context } = this
    return {
      ...makeAsking(mirror, context.dialogs, () => void Effect.runFork(this.stop("refused"))),
      emit: (event) => this.receive(event),
      save: (state) => mirror.root.transcript.saveState(state),
    }
  }

  private receive(event: EngineEvent): void {
    // An engine reports an interruption as its tools' errors, or as its own.
    const isEcho = event.type === "failure" || (event.type === "result" && event.isError)
    if (this.stopping && isEcho) return
    if (event.type !== "working") return this.mirror.apply(event)
    this.working = event.working
    this.update()
  }

  private update(): void {
    const { transcript } = this.mirror.root
    if (this.busy) return transcript.status.type === "idle" ? transcript.setStatus({ type: "busy" }) : undefined
    this.mirror.close(this.stopping === "interrupted")
    this.stopping = undefined
    transcript.setStatus({ type: "idle" })
    this.changes.notify()
  }
}
