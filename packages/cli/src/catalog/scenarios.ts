import { checkFlows } from "@drive/capture/check-flows"
import { CaptureError } from "@drive/capture/errors"
import type { Flow } from "@drive/capture/flow"
import * as Effect from "effect/Effect"
import { loadDefault } from "../programs/load.ts"

/** The flows of a scenarios file. */
export const loadFlows = (path: string): Effect.Effect<ReadonlyArray<Flow>, unknown> =>
  Effect.flatMap(loadDefault(path), (exported) =>
    Effect.mapError(checkFlows(exported), (cause) => new CaptureError({ message: `${path}: ${cause.message}`, cause })),
  )
