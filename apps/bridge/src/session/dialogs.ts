import type { PermissionRequest, QuestionRequest } from "@opencode-ai/sdk/v2/types"
import * as Effect from "effect/Effect"
import type { Bus } from "../bus.ts"
import { RequestError } from "../errors.ts"

/** The user's reply to a permission dialog. */
export interface PermissionReply {
  readonly reply: "once" | "always" | "reject"
  readonly message?: string | undefined
}

/** What was picked in each tab of a question dialog, or undefined if it was dismissed. */
export type QuestionReply = Array<Array<string>> | undefined

/** The open dialogs of one kind. */
export class Dialogs<Request extends { readonly id: string }, Reply> {
  private readonly open = new Map<string, { readonly request: Request; resume(reply: Reply): void }>()

  constructor(
    private readonly kind: "Permission" | "Question",
    private readonly announce: { asked(request: Request): void; closed(request: Request, reply?: Reply): void },
  ) {}

  list(): Array<Request> {
    return Array.from(this.open.values(), ({ request }) => request)
  }

  /** Shows a dialog and waits for the reply. Interruption takes it away. */
  show(request: Request): Effect.Effect<Reply> {
    return Effect.callback((resume) => {
      this.open.set(request.id, { request, resume: (reply) => resume(Effect.succeed(reply)) })
      this.announce.asked(request)
      return Effect.sync(() => {
        if (this.open.delete(request.id)) this.announce.closed(request)
      })
    })
  }

  reply(requestID: string, reply: Reply): Effect.Effect<true, RequestError> {
    return Effect.suspend(() => {
      const dialog = this.open.get(requestID)
      const message = `No dialog ${requestID} is open.`
      if (dialog === undefined) {
        return new RequestError({
          status: 404,
          message,
          body: { _tag: `${this.kind}NotFoundError`, requestID, message },
        })
      }
      this.open.delete(requestID)
      this.announce.closed(dialog.request, reply)
      dialog.resume(reply)
      return Effect.succeed(true as const)
    })
  }
}

/** The dialogs of a server. */
export interface AllDialogs {
  readonly permissions: Dialogs<PermissionRequest, PermissionReply>
  readonly questions: Dialogs<QuestionRequest, QuestionReply>
}

export const makeDialogs = (bus: Bus): AllDialogs => ({
  permissions: new Dialogs<PermissionRequest, PermissionReply>("Permission", {
    asked: (request) => bus.publish("permission.asked", request),
    closed: ({ id, sessionID }, given) =>
      bus.publish("permission.replied", { sessionID, requestID: id, reply: given?.reply ?? "reject" }),
  }),
  questions: new Dialogs<QuestionRequest, QuestionReply>("Question", {
    asked: (request) => bus.publish("question.asked", request),
    closed: ({ id, sessionID }, answers) =>
      answers === undefined
        ? bus.publish("question.rejected", { sessionID, requestID: id })
        : bus.publish("question.replied", { sessionID, requestID: id, answers }),
  }),
})
