import type { FlowContext } from "@drive/capture"
import { type Errors, type JsonObject, Llm } from "@drive/driver"
import * as Effect from "effect/Effect"

/** A small project, the same for every flow. */
export const project = {
  git: true,
  files: {
    "README.md": "# Ledger\n\nAdds up invoices.\n",
    "package.json": '{ "name": "ledger", "type": "module" }\n',
    "src/total.ts":
      "export function total(prices: number[]): number {\n  return prices.reduce((sum, price) => sum + price)\n}\n",
    "src/legacy.ts": "export const rate = 0.2\n",
  },
} as const

/** The config that makes OpenCode ask before an action. */
export const askBefore = (action: string): JsonObject => ({ permissions: [{ action, resource: "*", effect: "ask" }] })

/** The hint in the footer while a session runs. */
export const busy = "esc interrupt"

/** Text that is sent whole. */
export const say = (text: string): Llm.Output => Llm.text(text, { delay: 0, chunkSize: 4096 })

/** A tool call. With a gate, it stops part-way through its input. */
export const call = (name: string, input: JsonObject, gate?: string): Llm.Output =>
  Llm.toolCall({ name, input }, gate === undefined ? undefined : { gate })

/** Sends a prompt, which the model answers with these responses in turn. */
export const prompt = Effect.fnUntraced(function* (
  { llm, ui }: Pick<FlowContext, "llm" | "ui">,
  text: string,
  ...responses: ReadonlyArray<Llm.Output | ReadonlyArray<Llm.Output>>
): Effect.fn.Return<void, Errors.DriverError> {
  for (const response of responses) yield* llm.queue(...[response].flat())
  yield* ui.paste(text)
  yield* ui.enter()
})
