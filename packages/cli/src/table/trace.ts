import { saveTrace, traceAsText } from "@drive/driver"
import * as Schema from "effect/Schema"
import { type SendCommand, command } from "./command.ts"

/** The commands that tell what has happened in an instance. */
export const traceCommands: ReadonlyArray<SendCommand> = [
  command({
    name: "trace.text",
    summary: "The latest actions, model requests, tool calls, prompts and errors, as short text.",
    params: Schema.Struct({}),
    run: ({ instance }) => traceAsText(instance),
  }),
  command({
    name: "trace.save",
    summary: "Save the trace so far as a page, and give its path.",
    params: Schema.Struct({}),
    run: ({ instance }) => saveTrace(instance),
  }),
]
