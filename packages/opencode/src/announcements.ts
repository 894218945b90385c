import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { type Endpoint, followEvents } from "./api.ts"
import type { OpenCodeError } from "./errors.ts"
import { generationFacts, type GenerationNumber } from "./versions.ts"

/** The stream's own greeting and heartbeat. */
const isSmallTalk = (event: unknown): boolean => /"type":"server\.(connected|heartbeat)"/.test(JSON.stringify(event))

/** Counts the changes of any kind that a server announces, while the scope lasts. Gives the function that reads the count. */
export function countAnnouncements(
  { generation }: { readonly generation: GenerationNumber },
  endpoint: Endpoint,
): Effect.Effect<() => number, OpenCodeError, Scope.Scope> {
  let count = 0
  const note = (event: unknown): void => void (count += isSmallTalk(event) ? 0 : 1)
  return Effect.as(followEvents(endpoint, generationFacts[generation].eventsPath, note), () => count)
}
