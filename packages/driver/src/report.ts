import { isAbsolute } from "node:path"
import * as Schema from "effect/Schema"

/** A path that starts at the root. */
export const AbsolutePath = Schema.String.check(
  Schema.makeFilter((path: string) => isAbsolute(path) && !path.includes("\0"), { expected: "an absolute path" }),
).pipe(Schema.brand("AbsolutePath"))
export type AbsolutePath = typeof AbsolutePath.Type

const endpoint = {
  role: Schema.Literals(["server", "tui"]),
  /** The TUI's name, or `server`. */
  name: Schema.String,
  /** OpenCode's version. */
  version: Schema.String,
}

/** How Drive got on with one process: through its plugin, or by screen and HTTP alone. */
export const Compatibility = Schema.Union([
  Schema.TaggedStruct("Negotiated", {
    ...endpoint,
    protocolVersion: Schema.Int,
    capabilities: Schema.Array(Schema.String),
  }),
  Schema.TaggedStruct("Legacy", { ...endpoint, reason: Schema.String }),
])
export type Compatibility = typeof Compatibility.Type

/** What a run left behind. */
export const RunReport = Schema.Struct({
  artifacts: AbsolutePath,
  /** Whether `artifacts` is kept when the run ends. */
  retained: Schema.Boolean,
  recordings: Schema.Array(AbsolutePath),
  compatibility: Schema.Array(Compatibility),
})
export type RunReport = typeof RunReport.Type

/** Validates an unknown value as an absolute path. */
export const decodeAbsolutePath = Schema.decodeUnknownEffect(AbsolutePath)

/** Validates an unknown value as a report. */
export const decodeRunReport = Schema.decodeUnknownEffect(RunReport)
