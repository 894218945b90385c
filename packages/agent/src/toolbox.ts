import * as Effect from "effect/Effect"
import * as z from "zod"
import type { ToolError } from "./errors.ts"
import { jsonSchemaOf } from "./input-schema.ts"
import type { ToolSpec } from "./providers/provider.ts"
import type { Tool } from "./types.ts"
import { refuse } from "./tool-effects.ts"

const wordsOf = (text: string): ReadonlyArray<string> =>
  text
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? []

function score(tool: Tool, query: string): number {
  const name = wordsOf(tool.name)
  const description = wordsOf(tool.description)
  const scoreWord = (word: string): number =>
    (name.includes(word) ? 10 : name.some((part) => part.includes(word)) ? 5 : 0) +
    (description.some((part) => part.startsWith(word)) ? 2 : 0)
  const named = query.split(/[\s,]+/).includes(tool.name) ? 1000 : 0
  return wordsOf(query).reduce((sum, word) => sum + scoreWord(word), named)
}

const toolSearch = (deferred: ReadonlyArray<Tool>, loaded: Set<string>): Tool<{ query: string; limit: number }> => ({
  name: "ToolSearch",
  description: `Finds further tools by keywords or exact names, and makes them callable from your next response on. It can find: ${deferred.map(({ name }) => name).join(", ")}`,
  inputSchema: z.object({ query: z.string().min(1).max(1000), limit: z.int().min(1).max(20).default(5) }),
  isConcurrencySafe: true,
  isReadOnly: true,
  execute({ query, limit }) {
    const found = deferred
      .map((tool) => ({ tool, points: score(tool, query) }))
      .filter(({ points }) => points > 0)
      .toSorted((a, b) => b.points - a.points)
      .slice(0, limit)
    for (const { tool } of found) loaded.add(tool.name)
    const lines = found.map(({ tool }) => `${tool.name}: ${tool.description.split("\n")[0]}`)
    return Promise.resolve({ output: lines.join("\n") || "No tool matches. Try other keywords." })
  },
})

/** The tools of one agent. A deferred one is offered only once ToolSearch has put it in `loaded`. */
export class Toolbox {
  private readonly tools: ReadonlyArray<Tool>
  private readonly loaded: Set<string>
  private readonly described = new Map<Tool, ToolSpec>()

  constructor(tools: ReadonlyArray<Tool>, loaded: Set<string>) {
    const deferred = tools.filter((tool) => tool.shouldDefer === true)
    this.tools = deferred.length === 0 ? tools : [...tools, toolSearch(deferred, loaded)]
    this.loaded = loaded
  }

  /** What to tell the model of. */
  specs(): Effect.Effect<ReadonlyArray<ToolSpec>, ToolError> {
    return Effect.forEach(this.offered(), (tool) => {
      const known = this.described.get(tool)
      if (known !== undefined) return Effect.succeed(known)
      return Effect.map(jsonSchemaOf(tool), (schema) => {
        const spec = { name: tool.name, description: tool.description, schema }
        this.described.set(tool, spec)
        return spec
      })
    })
  }

  find(name: string): Tool | undefined {
    return this.offered().find((tool) => tool.name === name)
  }

  /** Tells the model why `find` gave nothing. */
  explainMissing(name: string): Effect.Effect<never, ToolError> {
    if (this.tools.some((tool) => tool.name === name))
      return refuse(`${name} is not loaded. Find it with ToolSearch first.`)
    const names = this.offered().map((tool) => tool.name)
    return refuse(`There is no tool ${name}. The tools are: ${names.join(", ") || "none"}.`)
  }

  private offered(): ReadonlyArray<Tool> {
    return this.tools.filter((tool) => tool.shouldDefer !== true || this.loaded.has(tool.name))
  }
}
