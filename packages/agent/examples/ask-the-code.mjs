// Answers a question about the current folder. Run: ANTHROPIC_API_KEY=... node ask-the-code.mjs "What files are here?"
import { query } from "open-claude-cli/engine"

for await (const event of query({ prompt: process.argv[2] ?? "What files are here?", tools: "coding" })) {
  if (event.type === "tool_call") console.error(event.name, JSON.stringify(event.input))
  if (event.type === "text_delta") process.stdout.write(event.text)
}
