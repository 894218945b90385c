import { fetchRelease, pinnedVersion } from "@drive/opencode"
import * as Effect from "effect/Effect"
import { releases } from "./releases.ts"

export const setup = () =>
  Effect.runPromise(Effect.forEach([pinnedVersion, ...releases], (version) => fetchRelease(version), { discard: true }))
