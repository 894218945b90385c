import type { Event } from "@opencode-ai/sdk/v2/types"
import { newId } from "./ids.ts"

type PropertiesOf<Type> = Extract<Event, { readonly type: Type }>["properties"]

/** An event as JSON. */
export const eventJson = (type: string, properties: object = {}): string =>
  JSON.stringify({ id: newId("evt"), type, properties })

/** Carries events to every client that follows them. */
export class Bus {
  private readonly listeners = new Set<(json: string) => void>()

  publish<Type extends Event["type"]>(type: Type, properties: PropertiesOf<Type>): void {
    if (this.listeners.size === 0) return
    const json = eventJson(type, properties)
    for (const listener of this.listeners) listener(json)
  }

  /** Shows a message in each TUI. */
  toast(message: string): void {
    this.publish("tui.toast.show", { message, variant: "error" })
  }

  /** Calls `listener` with each event until the returned function is called. */
  subscribe(listener: (json: string) => void): () => void {
    this.listeners.add(listener)
    return () => void this.listeners.delete(listener)
  }
}
