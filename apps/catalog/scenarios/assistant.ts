import * as Effect from "effect/Effect"
import { Llm } from "opencode-drive"
import { busy, catalogFlow, exchange, prompt, running, say, slash } from "./support.ts"

export const assistant = catalogFlow({
  id: "assistant-lifecycle",
  title: "How a reply can end",
  tags: ["assistant"],
  generations: [1, 2],
  states: {
    "assistant-response-waiting": {
      title: "Waiting for the first word",
      tags: ["streaming"],
      shows: ["What is this project?", busy],
    },
    "assistant-response-streaming": {
      title: "Reply streaming",
      tags: ["streaming"],
      shows: ["Ledger is a small", busy],
    },
    "assistant-response-succeeded": {
      title: "Reply finished",
      tags: ["success"],
      shows: ["adds up invoices.", "1.2K"],
      hides: running,
    },
    "assistant-interrupt-armed": { title: "Escape pressed once", shows: ["It began as", "again to interrupt"] },
    "assistant-response-interrupted": { title: "Reply interrupted", shows: "interrupted", hides: running },
    "assistant-response-failed": {
      title: "Reply failed",
      tags: ["error"],
      shows: ["Error: The request was refused", "Session failed"],
      hides: running,
      // v1 shows the error in the transcript only some of the time.
      generations: [2],
    },
  },
  run: (flow) =>
    Effect.gen(function* () {
      const { ui, llm, checkpoint } = flow
      const reply = [
        Llm.gate("first"),
        say("Ledger is a small"),
        Llm.gate("half"),
        say(" library that adds up invoices."),
      ]
      yield* prompt(flow, "What is this project?", [...reply, Llm.usage({ input: 1200, output: 30 })])
      yield* llm.reached("first")
      yield* checkpoint("assistant-response-waiting")
      yield* llm.release("first")
      yield* checkpoint("assistant-response-streaming")
      yield* llm.release("half")
      yield* checkpoint("assistant-response-succeeded")
      yield* prompt(flow, "Tell me its history", [say("It began as"), Llm.gate("never")])
      yield* ui.waitFor("It began as")
      yield* ui.press("escape")
      yield* checkpoint("assistant-interrupt-armed")
      yield* ui.press("escape")
      yield* checkpoint("assistant-response-interrupted")
      yield* prompt(flow, "Try once more", Llm.error({ status: 400, message: "The request was refused" }))
      yield* checkpoint("assistant-response-failed")
    }),
})

const code = `## Totals

Call \`total()\` with **net** prices, *never* gross ones:

\`\`\`typescript
import { total } from "./total.ts"

// Three items, in cents
const due: number = total([1250, 499, 80])
\`\`\`

1. Collect the prices
2. Add them up

> An empty list throws. See [the guide](https://example.com/guide).`

const table = `| Item | Quantity | Price |
| --- | ---: | ---: |
| Paper | 2 | 12.50 |
| Ink | 1 | 4.99 |
| **Total** | 3 | 29.99 |`

const scripts = `| Language | Word | Sign |
| --- | --- | --- |
| Japanese | 請求書 | 🧾 |
| Chinese | 发票 | 💴 |
| French | reçu | ✅ |

東京の合計は ¥3,000 です 🎉 Done.`

export const markdown = catalogFlow({
  id: "markdown",
  title: "Markdown in replies",
  tags: ["assistant", "markdown"],
  generations: [1, 2],
  states: {
    "markdown-code": {
      title: "Headings, lists and highlighted code",
      shows: ["const due", "An empty list throws"],
      hides: [...running, "**net**"],
    },
    "markdown-table": { title: "A table", shows: [/│.*Paper/, "29.99"], hides: running },
    "markdown-cjk-emoji": { title: "CJK and emoji", shows: ["請求書", "🎉"], hides: running },
  },
  run: (flow) =>
    Effect.gen(function* () {
      yield* prompt(flow, "How do I use it?", say(code))
      yield* flow.checkpoint("markdown-code")
      yield* prompt(flow, "Show an invoice", say(table))
      yield* flow.checkpoint("markdown-table")
      yield* prompt(flow, "Say it in other languages", say(scripts))
      yield* flow.checkpoint("markdown-cjk-emoji")
    }),
})

export const recovery = catalogFlow({
  id: "recovery",
  title: "Compaction, a rate limit and a lost connection",
  tags: ["session"],
  network: true,
  states: {
    "compaction-running": {
      title: "Compaction running",
      tags: ["streaming"],
      shows: ["Compaction", "Explain the ledger", busy],
    },
    "compaction-completed": {
      title: "Compaction completed",
      tags: ["success"],
      shows: ["Compaction", "Nothing is open"],
      hides: running,
    },
    "rate-limit-retry": {
      title: "Rate limited, with a retry ahead",
      tags: ["error"],
      shows: ["Retrying in", "Rate limit reached"],
    },
    "connection-lost": { title: "Connection to the server lost", tags: ["error"], shows: "Connection lost" },
  },
  run: (flow) =>
    Effect.gen(function* () {
      const { llm, network, checkpoint } = flow
      yield* exchange(flow, "What is this project?", "A library that adds up invoices.")
      yield* llm.queue(say("## Objective\nExplain the ledger."), Llm.gate("summary"), say(" Nothing is open."))
      yield* slash(flow, "compact")
      yield* checkpoint("compaction-running")
      yield* llm.release("summary")
      yield* checkpoint("compaction-completed")
      yield* prompt(flow, "Carry on", Llm.error({ status: 429, message: "Rate limit reached", retryAfter: 600 }))
      yield* checkpoint("rate-limit-retry")
      yield* network.set({ refuseNew: true })
      yield* network.killConnections()
      yield* checkpoint("connection-lost")
    }),
})
