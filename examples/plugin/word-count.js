// An OpenCode plugin that gives the model a tool for counting the words of a file.
import { readFile } from "node:fs/promises"

export default {
  id: "word-count",
  async setup(ctx) {
    await ctx.tool.transform((tools) =>
      tools.add({
        name: "word_count",
        description: "Count the words in a file of the project.",
        input: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
        options: { codemode: false },
        async execute({ path }) {
          const words = (await readFile(path, "utf8")).match(/\S+/g) ?? []
          return { content: [{ type: "text", text: `${path} has ${words.length} words.` }] }
        },
      }),
    )
  },
}
