import { createRequire } from "node:module"
import { type OnDemand, onDemand } from "@drive/process"
import type * as Canvas from "@napi-rs/canvas"
import * as Effect from "effect/Effect"
import manifest from "../package.json" with { type: "json" }
import { RenderError, toRenderError } from "./errors.ts"

const name = "@napi-rs/canvas"

/** The library that draws the glyphs that the atlas lacks. */
export const canvasPackage: OnDemand = onDemand("the font renderer", name, manifest.dependencies[name])

let library: typeof Canvas | undefined

/** What `canvas` throws while its package is not on this machine. */
class NotFetched extends RenderError {}

/** That library. Work that calls this runs inside `withCanvas`. */
export function canvas(): typeof Canvas {
  if (library !== undefined) return library
  const folder = canvasPackage.find()
  if (folder === undefined) throw new NotFetched({ message: `${name} is not installed.` })
  // Read once, as the library loads. Listing the machine's fonts is slow, and none is used.
  process.env.DISABLE_SYSTEM_FONTS_LOAD = "1"
  return (library = createRequire(import.meta.url)(folder) as typeof Canvas)
}

/** Only painting shows whether the library is needed. Work that finds it missing has it fetched, and starts again. */
export const withCanvas = <A, R>(work: Effect.Effect<A, RenderError, R>): Effect.Effect<A, RenderError, R> =>
  Effect.catch(work, (error) =>
    error instanceof NotFetched
      ? Effect.andThen(Effect.mapError(canvasPackage.fetch, toRenderError), work)
      : Effect.fail(error),
  )
