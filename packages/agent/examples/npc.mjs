// A game character with an inventory. Run: OPENAI_API_KEY=... node npc.mjs "What potions do you have?"
import { Agent } from "open-claude-cli/engine"
import { z } from "zod"

const stock = new Map([
  ["healing potion", 3],
  ["rope", 1],
])

const inventory = {
  name: "Inventory",
  description: "Lists what is for sale.",
  inputSchema: z.object({}),
  isConcurrencySafe: true,
  isReadOnly: true,
  execute: async () => ({ output: JSON.stringify(Object.fromEntries(stock)) }),
}

const sell = {
  name: "Sell",
  description: "Hands one item to the player.",
  inputSchema: z.object({ item: z.string() }),
  async execute({ item }) {
    if (!stock.get(item)) return { output: `There is no ${item}.`, isError: true }
    stock.set(item, stock.get(item) - 1)
    return { output: "Sold." }
  },
}

const merchant = new Agent({
  tools: [inventory, sell],
  systemPrompt: "You are a merchant in the village square.",
  // Sell is not read-only, and there is no one to ask.
  permissions: "bypass",
})

for await (const event of merchant.run(process.argv[2] ?? "What do you have?")) {
  if (event.type === "text_delta") process.stdout.write(event.text)
}
