import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { Llm } from "@drive/llm"
import { output } from "@drive/process"
import { expect, test } from "vitest"
import { call, run, world } from "./support.ts"

const source = fileURLToPath(new URL("..", import.meta.url))

const typed = `import { Agent, ProviderError, type Tool } from "open-claude-cli/engine"
import { z } from "zod"

const echo: Tool<{ query: string }> = {
  name: "Echo",
  description: "Echoes",
  inputSchema: z.object({ query: z.string() }),
  execute: async ({ query }) => ({ output: query }),
}
// @ts-expect-error The schema must give the tool's input.
export const wrong: Tool<{ query: number }>["inputSchema"] = z.object({ query: z.string() })
export const statusOf = (error: unknown) => error instanceof ProviderError && error.status
for await (const event of new Agent({ tools: ["coding", echo] }).run("Hi")) if (event.type === "text_delta") event.text.trim()
`

test("the tarball installs alone, with its command, its examples and its types", async () => {
  const tsconfig = JSON.stringify({ compilerOptions: { module: "nodenext", strict: true, noEmit: true, types: [] } })
  const { cwd, home, url, apiKey, queue, requests } = await world({
    "package.json": '{"type":"module"}',
    "typed.ts": typed,
    "tsconfig.json": tsconfig,
  })
  await run(output(["npm", "pack", "--ignore-scripts", "--pack-destination", home], { cwd: source }))
  const tarball = join(
    home,
    readdirSync(home).find((name) => name.endsWith(".tgz")),
  )
  await run(output(["npm", "install", "--prefer-offline", "--no-audit", "--no-fund", tarball], { cwd }))
  const installed = join(cwd, "node_modules/open-claude-cli")
  const targets = JSON.stringify(JSON.parse(readFileSync(join(installed, "package.json"), "utf8")).exports)
  expect(targets.match(/(?<=:")[^"]+/g).filter((path) => !existsSync(join(installed, path)))).toEqual([])
  const env = { PATH: process.env.PATH, HOME: home, OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: apiKey }
  cpSync(join(installed, "examples"), cwd, { recursive: true })
  for (const [command, used, result] of [
    [[join(cwd, "node_modules/.bin/occ"), "-p", "Hi"], call("Glob", { pattern: "*.ts" }), "typed.ts"],
    [[process.execPath, "ask-the-code.mjs"], call("Bash", { command: "ls typed.ts" }), "typed.ts\n"],
    [[process.execPath, "npc.mjs"], call("Sell", { item: "rope" }), "Sold."],
  ]) {
    await queue(used)
    await queue(Llm.text("Done\n"))
    expect(await run(output(command, { cwd, env }))).toBe("Done\n")
    expect((await requests()).at(-1).toolResults[0].content).toBe(result)
  }
  expect(await run(output([join(source, "../../node_modules/.bin/tsc")], { cwd }))).toBe("")
})
