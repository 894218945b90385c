import { relative } from "node:path"
import { fileURLToPath } from "node:url"
import { inspect } from "node:util"
import * as Cause from "effect/Cause"
import { distFile } from "../dist.ts"

/** The places in a stack that are in the user's own files. */
function ownPlaces(error: unknown): Array<string> {
  if (!(error instanceof Error)) return []
  const frames = (error.stack ?? "").matchAll(/^\s+at (?:.*?\()?(?:async )?((?:file:\/\/)?\/.*?)(:\d+:\d+)\)?$/gm)
  const places = Array.from(
    frames,
    ([, file = "", position]) => (file.startsWith("file:") ? fileURLToPath(file) : file) + position,
  )
  const own = places.filter((place) => !place.startsWith(distFile("")) && !place.includes("/node_modules/"))
  // A handler's own error, which Drive's wraps, knows best where it came from.
  const deeper = ownPlaces(error.cause)
  return deeper.length > 0 ? deeper : own
}

const shorter = (place: string): string => (relative(".", place).startsWith("..") ? place : relative(".", place))

function describe(error: unknown): string {
  if (!(error instanceof Error)) return `The program failed with ${inspect(error)}`
  const places = [...new Set(ownPlaces(error))].slice(0, 5).map((place) => `\n  at ${shorter(place)}`)
  const title = error.name === "CommandError" ? "" : `${error.name}: `
  return title + (error.message || inspect(Object.fromEntries(Object.entries(error)))) + places.join("")
}

/** A program's failure: each message, with the lines of the user's files that it came from. */
export const explain = (cause: Cause.Cause<unknown>): string =>
  cause.reasons
    .flatMap((reason) =>
      Cause.isFailReason(reason)
        ? [describe(reason.error)]
        : Cause.isDieReason(reason)
          ? [describe(reason.defect)]
          : [],
    )
    .join("\n")
