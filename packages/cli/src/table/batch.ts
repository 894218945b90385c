import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { exitCode } from "../exit-codes.ts"
import type { Printed } from "../protocol.ts"
import type { Step, Target } from "./command.ts"

/** How one command ended. A result of null is plain success. */
export type Outcome = { readonly command: string } & ({ readonly result: unknown } | { readonly error: string })

/** Runs steps in order, up to and including the first that fails. */
export const runSteps = Effect.fnUntraced(function* (
  target: Target,
  steps: ReadonlyArray<Step>,
): Effect.fn.Return<ReadonlyArray<Outcome>> {
  const outcomes: Array<Outcome> = []
  for (const { command, params } of steps) {
    const ended = yield* Effect.result(command.run(target, params))
    if (Result.isFailure(ended)) return [...outcomes, { command: command.name, error: ended.failure.message }]
    outcomes.push({ command: command.name, result: ended.success ?? null })
  }
  return outcomes
})

/** A result as `send` prints it. */
export const resultText = (result: unknown): string =>
  result === null ? "success" : typeof result === "string" ? result : JSON.stringify(result)

/** What `send` prints for a batch. */
export function printOutcomes(outcomes: ReadonlyArray<Outcome>, json: boolean): Printed {
  const lines = outcomes.flatMap((outcome) =>
    json ? [JSON.stringify(outcome)] : "result" in outcome ? [resultText(outcome.result)] : [],
  )
  const last = outcomes.at(-1)
  const stderr = last !== undefined && "error" in last ? `${last.command}: ${last.error}\n` : ""
  return { stdout: lines.map((line) => `${line}\n`).join(""), stderr, code: stderr === "" ? 0 : exitCode.failure }
}
