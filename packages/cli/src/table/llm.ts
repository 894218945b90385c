import { OutputSchema, problemWithResponse } from "@drive/llm"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { bareAs, type SendCommand, command } from "./command.ts"

/** The commands that speak to the simulated model. */
export const llmCommands: ReadonlyArray<SendCommand> = [
  command({
    name: "llm.queue",
    summary: "Declare the model's next response.",
    params: Schema.Struct({ outputs: Schema.Array(OutputSchema) }),
    example: { outputs: [{ type: "text", text: "Hi" }] },
    bare: { example: "Hello there", params: (text) => ({ outputs: [{ type: "text", text }] }) },
    check: ({ outputs }) => {
      const message = problemWithResponse(outputs)
      return message === undefined ? Result.void : Result.fail({ message })
    },
    run: ({ llm }, { outputs }) => llm.queue(...outputs),
  }),
  command({
    name: "llm.release",
    summary: "Let a response past a gate.",
    params: Schema.Struct({ name: Schema.NonEmptyString }),
    example: { name: "half-way" },
    bare: bareAs("name", "half-way"),
    run: ({ llm }, { name }) => llm.release(name),
  }),
  command({
    name: "llm.requests",
    summary: "What the model was sent. last limits them to the newest, and body: false leaves out the raw requests.",
    params: Schema.Struct({
      last: Schema.optionalKey(Schema.Int.check(Schema.isGreaterThan(0))),
      body: Schema.optionalKey(Schema.Boolean),
    }),
    run: ({ llm }, { last = Infinity, body = true }) =>
      Effect.map(llm.requests(), (all) =>
        all.slice(-last).map((request) => (body ? request : { ...request, body: undefined })),
      ),
  }),
]
