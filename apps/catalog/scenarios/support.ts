import * as Effect from "effect/Effect"
import {
  defineFlow,
  type Errors,
  type Flow,
  type FlowContext,
  type FlowDefinition,
  type JsonObject,
  Llm,
} from "opencode-drive"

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

/** A flow in that project. It starts once the footer has the branch, which OpenCode looks up after it has booted. */
export const catalogFlow = <Id extends string>(flow: FlowDefinition<Id>): Flow =>
  defineFlow({
    project,
    ...flow,
    // A set knows a flow by the text of its `run`, and this one is the same for all.
    run: Object.assign(
      (context: FlowContext<Id>) => Effect.andThen(context.ui.waitFor("files:main"), flow.run(context)),
      {
        toString: () => String(flow.run),
      },
    ),
  })

/** The config that makes OpenCode ask before an action. */
export const askBefore = (action: string): JsonObject => ({ permissions: [{ action, resource: "*", effect: "ask" }] })

/** The hint in the footer while a session runs. */
export const busy = "esc interrupt"

/** The signs of a reply that has not ended, or that OpenCode has not yet marked as read in its tab. */
export const running = [busy, /^ [•⠋] /m]

/** The title that the simulated model gives a session. It comes by a request of its own, at any time. */
const sessionTitle = "Simulated session"

/** Text that is sent whole. */
export const say = (text: string): Llm.Output => Llm.text(text, { delay: 0, chunkSize: 4096 })

/** A tool call. With a gate, it stops part-way through its input. */
export const call = (name: string, input: JsonObject, gate?: string): Llm.Output =>
  Llm.toolCall({ name, input }, gate === undefined ? undefined : { gate })

type Stage = Pick<FlowContext, "llm" | "ui" | "generation">

/** Enters a prompt. A paste is quicker than keys, but it takes a key to tell OpenCode that someone reads the reply. */
export const enter = ({ ui }: Stage, text: string): Effect.Effect<unknown, Errors.UiError> =>
  Effect.andThen(ui.paste(text.slice(0, -1)), ui.submit(text.slice(-1)))

/** Sends a prompt, which the model answers with these responses in turn, and waits for the title in the tab. */
export const prompt = Effect.fnUntraced(function* (
  flow: Stage,
  text: string,
  ...responses: ReadonlyArray<Llm.Output | ReadonlyArray<Llm.Output>>
): Effect.fn.Return<void, Errors.DriverError> {
  for (const response of responses) yield* flow.llm.queue(...[response].flat())
  yield* enter(flow, text)
  if (flow.generation === 2) yield* flow.ui.waitFor(sessionTitle)
})

/** Sends a prompt, and waits until its reply has ended. */
export const exchange = Effect.fnUntraced(function* (
  flow: Stage,
  text: string,
  reply: string,
): Effect.fn.Return<void, Errors.DriverError> {
  yield* prompt(flow, text, say(reply))
  yield* flow.ui.waitFor(reply)
  for (const sign of running) yield* flow.ui.waitFor(sign, { absent: true })
})

/** Runs a slash command, once it heads the completions. A leader key would not do: a late change of focus cancels it. */
export const slash = Effect.fnUntraced(function* ({ ui }: Stage, name: string): Effect.fn.Return<void, Errors.UiError> {
  yield* ui.paste(`/${name.slice(0, -1)}`)
  yield* ui.type(name.slice(-1))
  yield* ui.waitFor(new RegExp(`^[^┃]*(┃(?! /)[^┃]*)*┃ /${name} `))
  yield* ui.enter()
})

/** Closes the dialog that shows this text. The prompt gets the focus a moment later. */
export const close = ({ ui }: Stage, text: string | RegExp): Effect.Effect<void, Errors.UiError> =>
  Effect.all([ui.press("escape"), ui.waitFor(text, { absent: true }), ui.waitFor(({ focused }) => focused.editor)], {
    discard: true,
  })

/** A time of day. */
export const clock = { name: "clock", pattern: /\d\d?:\d\d\s[AP]M/, replacement: "9:00 AM", align: "right" } as const

/** What the debug view says of the moment, the machine and the release. */
export const debugMasks = [
  { name: "date", pattern: /\d{4}-\d\d-\d\dT[\d:.]+Z/, replacement: "2000-01-01T00:00:00.000Z" },
  { name: "session", pattern: /\bses_\w{26}/, replacement: `ses_${"0".repeat(26)}` },
  { name: "system", pattern: /(?<= OS {2,})\S+( \S+)*/, replacement: "Linux 0.0.0 (x64)" },
  { name: "version", pattern: /(?<= Version {2,})\S+( \(\w+\))?/, replacement: "0.0.0 (latest)" },
]
