import { writeFileSync } from "node:fs"
import { defaultViewport } from "@drive/frame"

const words = "the quick brown fox jumps over a lazy dog while const frame = await render(session, model)".split(" ")
const colors = ["238;238;238", "238;238;238", "250;178;131", "92;156;245"]

/** Endless coloured text, three words an update, that wraps and scrolls. */
export function* streamedText(): Generator<string, never> {
  let seed = 1
  const pick = (from: ReadonlyArray<string>): string =>
    from[(seed = (seed * 48_271) % 2_147_483_647) % from.length] ?? ""
  const word = (): string => `\x1b[38;2;${pick(colors)}m${pick(words)} `
  for (;;) yield `\x1b[?2026h${word()}${word()}${word()}\x1b[?2026l`
}

/** A recording that streams text for a while, and is then idle to its end. */
export function writeTimeline(path: string, activeSeconds: number, seconds: number): void {
  const text = streamedText()
  const updates = Array.from({ length: activeSeconds * 30 }, (_, tick) => ({
    type: "output",
    at_ms: Math.round((tick * 1000) / 30),
    data: Buffer.from(text.next().value).toString("base64"),
  }))
  const header = { type: "header", version: 1, ...defaultViewport, encoding: "base64" }
  const records = [header, ...updates, { type: "output", at_ms: seconds * 1000, data: "" }]
  writeFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(""))
}
