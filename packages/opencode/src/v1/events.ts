import type { Event } from "@opencode-ai/sdk/v2/types"
import type { Activity } from "../activity.ts"
import { followEvents } from "../api.ts"
import type { Generation } from "../generation.ts"
import { generationFacts } from "../versions.ts"
import { stepOf } from "./steps.ts"

/** Where a server streams the events of all its projects. */
export const eventsPath = generationFacts[1].eventsPath

/** The event in one message of that stream. */
export const eventOf = (message: unknown): Event => (message as { readonly payload: Event }).payload

/** Notes what an event says of the sessions. */
export function observe(event: Event, activity: Activity): void {
  const { type, properties } = event
  activity.tell(stepOf(event))
  switch (type) {
    case "session.created":
      return activity.created(properties.info.id, properties.info.parentID)
    case "session.status":
      return activity[properties.status.type === "idle" ? "ended" : "started"](properties.sessionID)
    case "session.deleted":
      return activity.ended(properties.info.id)
    case "message.part.delta":
      return activity.replies.add(properties.sessionID, properties.delta.length)
    case "message.part.updated": {
      const { part } = properties
      return activity.replies.add(part.sessionID, part.type === "tool" && part.state.status === "pending" ? 1 : 0)
    }
    case "permission.asked":
    case "question.asked":
      return activity.asked(properties.id, properties.sessionID)
    case "permission.replied":
    case "question.replied":
    case "question.rejected":
      return activity.answered(properties.requestID)
    default:
      return undefined
  }
}

export const follow: Generation["follow"] = (endpoint, activity) =>
  followEvents(endpoint, eventsPath, (message) => observe(eventOf(message), activity))
