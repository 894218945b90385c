import { expect, test } from "vitest"
import { send, start } from "../support/cli.ts"
import { residentMegabytes } from "./support.ts"

const minutes = 10
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

test(`${minutes} minutes of recorded streaming leave the supervisor's memory flat`, async () => {
  const { pid } = await start("long", ["--record"])
  const samples = []
  const end = performance.now() + minutes * 60_000
  for (let turn = 0; performance.now() < end; turn++) {
    const text = Array.from(
      { length: 150 },
      (_, line) => `Turn ${turn}, paragraph ${line}, of a reply that goes on.`,
    ).join("\n\n")
    const steps = [
      ["llm.queue", { outputs: [{ type: "text", text, delay: 25 }] }],
      ["ui.submit", { text: "/new" }],
      ["ui.submit", { text: "More" }],
    ]
    await send("long", ...steps, ["ui.settle", { timeout: 300_000 }], "ui.screenshot")
    samples.push(residentMegabytes(pid))
  }
  const quarter = samples.length >> 2
  console.log(`Resident MB after each turn: ${samples.map(Math.round).join(" ")}`)
  expect(median(samples.slice(-quarter)) - median(samples.slice(quarter, 2 * quarter))).toBeLessThan(15)
})
