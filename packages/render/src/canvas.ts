import { type OnDemand, onDemand } from "@drive/process"
import * as Effect from "effect/Effect"
import manifest from "../package.json" with { type: "json" }
import { RenderError, toRenderError } from "./errors.ts"

const name = "@napi-rs/canvas"

/** The library that draws the glyphs that the atlas lacks. */
export const canvasPackage: OnDemand = onDemand("the font renderer", name, manifest.dependencies[name])

class NotFetched extends RenderError {}

/** The folder of that library. Work that calls this runs inside `withCanvas`. */
export function canvasFolder(): string {
  const folder = canvasPackage.find()
  if (folder === undefined) throw new NotFetched({ message: `${name} is not installed.` })
  return folder
}

/** Only painting shows whether the library is needed. Work that finds it missing has it fetched, and starts again. */
export const withCanvas = <A, R>(work: Effect.Effect<A, RenderError, R>): Effect.Effect<A, RenderError, R> =>
  Effect.catch(work, (error) =>
    error instanceof NotFetched
      ? Effect.andThen(Effect.mapError(canvasPackage.fetch, toRenderError), work)
      : Effect.fail(error),
  )
