import { messageOf } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { ToolError } from "./errors.ts"
import type { Tool, ToolContext, ToolResult } from "./types.ts"

/** The most characters of a result that the model sees. */
export const maxOutput = 30_000

/** A tool whose work is an Effect, which the call's signal interrupts. */
export const effectTool = <Input>(
  definition: Omit<Tool<Input>, "execute">,
  run: (input: Input, context: ToolContext) => Effect.Effect<ToolResult, Error, Scope.Scope>,
): Tool<Input> => ({
  ...definition,
  execute: (input, context) => Effect.runPromise(Effect.scoped(run(input, context)), { signal: context.signal }),
})

/** Fails a call, with a message for the model. */
export const refuse = (message: string): Effect.Effect<never, ToolError> => Effect.fail(new ToolError({ message }))

/** Runs code that may throw or return a promise. */
export const attempt = <A>(work: (signal: AbortSignal) => A | Promise<A>, prefix = ""): Effect.Effect<A, ToolError> =>
  Effect.tryPromise({
    try: async (signal) => work(signal),
    catch: (cause) => new ToolError({ message: prefix + messageOf(cause), cause }),
  })
