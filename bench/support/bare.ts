import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Llm, type Model, serveModel } from "@drive/llm"
import { fetchRelease, isolatedEnv, layoutOf, pinnedVersion, startServer } from "@drive/opencode"
import { openTerminal } from "@drive/terminal"
import * as Effect from "effect/Effect"
import { scratch } from "../harness.ts"

/** The milliseconds from the spawn of OpenCode's server to its prompt, and to its first reply on screen. */
export interface BareTimes {
  readonly boot: number
  readonly turn: number
}

const limit = { context: 128_000, output: 16_000 }

const v2 = ({ url, apiKey }: Model) => ({
  serve: ["serve", "--stdio", "--port", "0"],
  attach: "--server",
  config: {
    model: "sim/m",
    plugins: ["ollama", "lmstudio", "vllm"].map((name) => `-opencode.provider.${name}`),
    providers: {
      sim: {
        package: "@opencode/ai/providers/openai-compatible",
        settings: { apiKey, baseURL: `${url}/v1` },
        models: { m: { name: "Bare Model", limit, capabilities: { tools: true, input: ["text"], output: ["text"] } } },
      },
    },
  },
})

const v1 = ({ url, apiKey }: Model) => ({
  serve: ["serve", "--port", "0"],
  attach: "attach",
  config: {
    model: "sim/m",
    enabled_providers: ["sim"],
    provider: {
      sim: {
        npm: "@ai-sdk/openai-compatible",
        options: { apiKey, baseURL: `${url}/v1` },
        models: { m: { name: "Bare Model", limit } },
      },
    },
  },
})

/** OpenCode alone, with no plugin and none of Drive's checks: a server, then a TUI, then one prompt. */
export const bare = (version: string = pinnedVersion): Promise<BareTimes> =>
  Effect.gen(function* () {
    const program = yield* fetchRelease(version)
    const layout = layoutOf(mkdtempSync(join(scratch, "bare-")))
    yield* Effect.addFinalizer(() => Effect.sync(() => rmSync(layout.home, { recursive: true, force: true })))
    for (const folder of Object.values(layout)) mkdirSync(folder, { recursive: true })
    const model = yield* serveModel({
      fallback: ({ tools }) => [Llm.text(tools.length > 0 ? "The value is 1." : "A title")],
    })
    const { serve, attach, config } = (version.startsWith("1.") ? v1 : v2)(model)
    writeFileSync(join(layout.config, "opencode.json"), JSON.stringify(config))
    writeFileSync(join(layout.drive, "models.json"), "{}")
    const env = { ...isolatedEnv(layout, model.url), OPENCODE_PASSWORD: "bare", OPENCODE_SERVER_PASSWORD: "bare" }

    const started = performance.now()
    const server = yield* startServer([program, ...serve], {
      cwd: layout.project,
      env,
      log: join(layout.logs, "server.log"),
    })
    const tui = yield* openTerminal([program, attach, yield* server.listening], {
      cwd: layout.project,
      env,
      viewport: { cols: 100, rows: 40 },
    })
    const shows = (wanted: string) =>
      tui.until(() => (tui.screen.text().includes(wanted) ? performance.now() - started : undefined))
    const boot = yield* shows("Bare Model")
    yield* tui.write("Read src/value.ts\r")
    return { boot, turn: yield* shows("The value is 1.") }
  }).pipe(Effect.scoped, Effect.timeout(60_000), Effect.runPromise)
