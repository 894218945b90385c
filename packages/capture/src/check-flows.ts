import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { CaptureError } from "./errors.ts"
import type { Flow } from "./flow.ts"

/** Ids become file names and parts of URLs. */
const idPattern = /^[a-z][a-z0-9-]{0,63}$/

const Text = Schema.Union([Schema.NonEmptyString, Schema.RegExp])
const ScreenText = Schema.Union([Text, Schema.Array(Text)])

const described = {
  title: Schema.NonEmptyString,
  tags: Schema.optional(Schema.Array(Schema.String)),
  generations: Schema.optional(Schema.Array(Schema.Literals([1, 2]))),
}

const Mask = Schema.Struct({
  name: Schema.String,
  pattern: Schema.RegExp,
  replacement: Schema.String,
  align: Schema.optional(Schema.Literals(["left", "right"])),
  rows: Schema.optional(Schema.Array(Schema.Int)),
})

/** No type checker sees a scenarios file, and a wrong value here would be published in a set that cannot be read. */
const decodeFlow = Schema.decodeUnknownResult(
  Schema.Struct({
    ...described,
    commands: Schema.optional(
      Schema.Union([
        Schema.Boolean,
        Schema.Struct({ skip: Schema.optional(Schema.Record(Schema.String, Schema.RegExp)) }),
      ]),
    ),
    masks: Schema.optional(Schema.Array(Mask)),
    states: Schema.Record(
      Schema.String,
      Schema.Struct({ ...described, shows: ScreenText, hides: Schema.optional(ScreenText) }),
    ),
  }),
)

function problemWith(flow: Flow, index: number, all: ReadonlyArray<Flow>): string | undefined {
  if ((flow as Partial<Flow> | undefined)?.kind !== "opencode-drive/flow")
    return `Item ${index + 1} is not from defineFlow.`
  const ids = [flow.id, ...Object.keys(flow.states ?? {})]
  const bad = ids.findIndex((id) => typeof id !== "string" || !idPattern.test(id))
  if (bad >= 0)
    return `${JSON.stringify(ids[bad])} cannot be an id. Use up to 64 lower-case letters, digits and "-", starting with a letter.`
  if (all.findIndex(({ id }) => id === flow.id) < index) return `Two flows are called "${flow.id}".`
  if (ids.length === 1 || typeof flow.run !== "function")
    return `The flow "${flow.id}" needs at least one state, and run.`
  const dashed = flow.commands ? ids.slice(1).find((id) => id.includes("--") || id.endsWith("-")) : undefined
  if (dashed !== undefined)
    return `${flow.id}/${dashed} could be taken for the state of a command. Put "-" only between words.`
  const decoded = decodeFlow(flow)
  if (decoded._tag === "Failure") return `In the flow "${flow.id}": ${decoded.failure.message.replace(/\s+/g, " ")}`
  const vague = Object.entries(flow.states).find(([, { shows }]) => [shows].flat().length === 0)
  return vague && `${flow.id}/${vague[0]} needs in "shows" some text that proves the screen is in that state.`
}

/** The flows that a scenarios file exports, one or a list, once they are known to be sound. */
export function checkFlows(exported: unknown): Effect.Effect<ReadonlyArray<Flow>, CaptureError> {
  const flows = [exported ?? []].flat() as ReadonlyArray<unknown> as ReadonlyArray<Flow>
  const message =
    flows.length === 0 ? "There are no flows. Export a list of them by default." : flows.map(problemWith).find(Boolean)
  return message === undefined ? Effect.succeed(flows) : Effect.fail(new CaptureError({ message }))
}
