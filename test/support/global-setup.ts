import { fetchRelease, pinnedVersion } from "@drive/opencode"
import * as Effect from "effect/Effect"

export const setup = () => Effect.runPromise(Effect.asVoid(fetchRelease(pinnedVersion)))
