import * as Schema from "effect/Schema"
import type { Output } from "./llm.ts"
import { finishReasons, problemWithOutput } from "./validate.ts"

const string = Schema.optional(Schema.String)
const number = Schema.optional(Schema.Finite)
const pacing = { delay: number, chunkSize: number }

/** One `Llm.Output` in its JSON form, such as `{"type":"text","text":"Hi"}`. */
export const OutputSchema: Schema.Codec<Output> = Schema.Union([
  Schema.Struct({ type: Schema.Literal("text"), text: Schema.String, ...pacing }),
  Schema.Struct({ type: Schema.Literal("reasoning"), text: Schema.String, ...pacing }),
  Schema.Struct({ type: Schema.Literal("pause"), milliseconds: Schema.Finite }),
  Schema.Struct({
    type: Schema.Literal("toolCall"),
    index: number,
    id: string,
    name: Schema.String,
    input: Schema.Unknown,
    ...pacing,
    gate: string,
    gateAfter: number,
  }),
  Schema.Struct({ type: Schema.Literal("raw"), chunk: Schema.Unknown }),
  Schema.Struct({ type: Schema.Literal("finish"), reason: Schema.optional(Schema.Literals(finishReasons)) }),
  Schema.Struct({ type: Schema.Literal("disconnect") }),
  Schema.Struct({ type: Schema.Literal("error"), status: Schema.Finite, message: Schema.String, retryAfter: number }),
  Schema.Struct({ type: Schema.Literal("usage"), input: number, output: number, cacheRead: number }),
  Schema.Struct({ type: Schema.Literal("gate"), name: Schema.String }),
]).check(Schema.makeFilter((output) => problemWithOutput(output)))
