import type { OpenCodeEvent } from "@opencode/client"
import type { Activity } from "../activity.ts"
import { followEvents } from "../api.ts"
import type { Generation } from "../generation.ts"
import { generationFacts } from "../versions.ts"
import { stepOf } from "./steps.ts"

const types: ReadonlyArray<OpenCodeEvent["type"]> = [
  "plugin.updated",
  "shell.created",
  "session.created",
  "session.deleted",
  "session.inbox.enqueued",
  "session.execution.started",
  "session.execution.succeeded",
  "session.execution.failed",
  "session.execution.interrupted",
  "session.retry.scheduled",
  "session.text.delta",
  "session.reasoning.delta",
  "session.tool.input.started",
  "session.tool.called",
  "session.tool.success",
  "session.tool.failed",
  "permission.asked",
  "permission.replied",
  "form.created",
  "form.replied",
  "form.cancelled",
]

/** Where a server streams the events that Drive follows. */
export const eventsPath = `${generationFacts[2].eventsPath}?${types.map((type) => `types=${type}`).join("&")}`

/** Notes what one event says of the sessions. */
export function observe(event: OpenCodeEvent, activity: Activity): void {
  activity.tell(stepOf(event))
  switch (event.type) {
    case "session.created":
      return activity.created(event.data.sessionID, event.data.parentID)
    case "session.inbox.enqueued":
      // A prompt is work from the moment it is accepted, a little before its execution starts.
      return event.data.item.type === "user" ? activity.started(event.data.sessionID) : undefined
    case "session.execution.started":
      return activity.started(event.data.sessionID)
    case "session.execution.succeeded":
    case "session.execution.failed":
    case "session.execution.interrupted":
    case "session.deleted":
      return activity.ended(event.data.sessionID)
    case "session.retry.scheduled":
      return activity.retries(event.data.sessionID, event.data.at)
    case "session.text.delta":
    case "session.reasoning.delta":
      return activity.replies.add(event.data.sessionID, event.data.delta.length)
    case "session.tool.input.started":
      return activity.replies.add(event.data.sessionID, 1)
    case "permission.asked":
      return activity.asked(event.data.id, event.data.sessionID)
    case "permission.replied":
      return activity.answered(event.data.requestID)
    case "form.created":
      return activity.asked(event.data.form.id, event.data.form.sessionID)
    case "form.replied":
    case "form.cancelled":
      return activity.answered(event.data.id)
    default:
      return undefined
  }
}

export const follow: Generation["follow"] = (endpoint, activity) =>
  followEvents(endpoint, eventsPath, (event) => observe(event as OpenCodeEvent, activity))
