// What walks type, and what their model and tools say. None of it has a word that the check of the screen's text looks for.
import { Llm } from "@drive/driver"
import type { Viewport } from "@drive/frame"
import { type ModelReply, stall } from "./step.ts"

/** The files of the project. */
export const project = {
  "README.md": "# Ledger\n\nAdds up invoices.\n",
  "src/total.ts": "export const total = (prices: number[]) => prices.reduce((sum, price) => sum + price, 0)\n",
  "notes/計画 😀.md": "",
}

/** Some calls bring up a permission prompt. */
export const permissions = [
  { action: "shell", resource: "rm *", effect: "ask" },
  { action: "edit", resource: "*", effect: "ask" },
]

const long = "A long line that has to wrap, since no terminal is as wide. ".repeat(5).trim()

/** Text that is awkward to measure, wrap, parse or escape. None opens a menu at the prompt. */
export const texts: Readonly<Record<string, string>> = {
  word: "hello",
  letter: "a",
  words: "Two words",
  number: "42",
  zero: "0",
  negative: "-1.5",
  wide: "日本語のテキスト",
  emoji: "👩‍💻 😀",
  accents: "cafe\u0301 ñ ß İ",
  rightToLeft: "مرحبا",
  pattern: "([*+?\\",
  quotes: `it's "so" <b>&amp; %s $1`,
  markdown: "**bold** `code` # [a](b)",
  member: "constructor",
  path: "../src/total.ts",
  unbroken: "w".repeat(130),
  long,
  lines: "first\nsecond\n\nfourth",
}

/** The same, with what is no prompt. */
export const typed: Readonly<Record<string, string>> = {
  ...texts,
  space: " ",
  slash: "/",
  mention: "@",
  shell: "!",
  nothingFound: "zzqx",
}

/** What is pasted. */
export const pasted: Readonly<Record<string, string>> = {
  ...texts,
  tabs: "a\tb\tc",
  blank: "\n\n",
  manyLines: Array.from({ length: 60 }, (_, line) => `line ${line}`).join("\n"),
}

/** Terminals from the least that Drive allows to a wide one. */
export const sizes: ReadonlyArray<Viewport> = [
  { cols: 20, rows: 5 },
  { cols: 30, rows: 30 },
  { cols: 41, rows: 13 },
  { cols: 59, rows: 21 },
  { cols: 80, rows: 24 },
  { cols: 100, rows: 40 },
  { cols: 120, rows: 8 },
  { cols: 141, rows: 35 },
  { cols: 211, rows: 61 },
]

/** What tools put out. */
export const outputs: ReadonlyArray<string> = [
  "ok\n",
  "",
  "\x1b[31mred\x1b[0m 10%\r100%\n",
  `${pasted.manyLines}\n`,
  `${texts.wide} ${texts.emoji}\t${long}`,
  '{"items":[{"id":1}],"next":null}',
]

const call = (name: string, input: Llm.ToolCall["input"]): Llm.Output => Llm.toolCall({ name, input })

const question = {
  header: "Currency",
  question: "Which currency?",
  options: [
    { label: "Euro", description: "Two places" },
    { label: "円", description: long },
  ],
}

const markdown =
  "# Plan\n\n- one\n  - *two*\n\n| a | b |\n|---|---|\n| 1 | 日本 |\n\n> quote\n\n```ts\nconst n = 1\n```"

/** The replies, by name, with how often each is chosen. `mark` ends each text, so that it can be found on the screen. */
export function replies(mark: string): Readonly<Record<string, readonly [weight: number, ModelReply]>> {
  const say = (text: string): Llm.Output => Llm.text(`${text}\n\n${mark}`)
  const stop = Llm.gate(stall)
  return {
    short: [4, [say("Done.")]],
    markdown: [1, [say(markdown)]],
    awkward: [1, [say(`${texts.wide} ${texts.emoji} ${texts.unbroken}\n\n${long}`)]],
    fences: [0.5, [say('```json\n{"a":\n```\n\n```mermaid\ngraph TD\nA-->B\n```\n\n```\n```')]],
    thought: [1, [Llm.reasoning("Let me think."), say("Thought about it.")]],
    counted: [1, [say("Counted."), Llm.usage({ input: 120_000, output: 50, cacheRead: 10 })]],
    empty: [0.7, [Llm.finish()]],
    cutShort: [0.5, [say("Too long to"), Llm.finish("length")]],
    stalls: [6, [Llm.text("So far, "), stop]],
    stallsInCode: [1, [Llm.text("```ts\nconst n ="), stop]],
    stallsInThought: [1, [Llm.reasoning("Let me"), stop]],
    silent: [1.5, [stop]],
    refused: [1.5, [Llm.error({ status: 400, message: "The request was refused." })]],
    breaksOff: [0.5, [Llm.text("So far, "), Llm.error({ status: 400, message: "The stream broke." })]],
    limited: [0.5, [Llm.error({ status: 429, message: "Slow down.", retryAfter: 0 })]],
    disconnects: [0.4, [Llm.text("So far, "), Llm.disconnect()]],
    shell: [2.5, [call("shell", { command: "make test" })]],
    shellThatAsks: [1.5, [call("shell", { command: "rm -r build" })]],
    twoCalls: [0.7, [call("shell", { command: "make" }), call("webfetch", { url: "https://example.com/" })]],
    read: [0.7, [call("read", { path: "src/total.ts" })]],
    readFails: [0.7, [call("read", { path: "missing.txt" })]],
    search: [0.5, [call("grep", { pattern: "total" }), call("glob", { pattern: "**/*.md" })]],
    edit: [1, [call("edit", { path: "README.md", oldString: "Ledger", newString: "Ledger 日本" })]],
    write: [0.5, [call("write", { path: "new.txt", content: "New\n" })]],
    question: [1, [call("question", { questions: [question] })]],
    questions: [0.5, [call("question", { questions: [{ ...question, multiple: true }, question] })]],
    subagent: [0.7, [call("subagent", { agent: "general", description: "Look", prompt: "Look around" })]],
    wrongInput: [0.3, [call("read", {})]],
    unknownTool: [0.3, [call("no_such_tool", { a: { b: 1 } })]],
  }
}
