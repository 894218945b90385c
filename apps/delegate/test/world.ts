import { execFile, execFileSync } from "node:child_process"
import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { Llm, serveModel } from "@drive/llm"
import { describeRequest, fetchRelease, isolatedEnv, layoutOf, type JsonObject, pinnedVersion } from "@drive/opencode"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"

export const versions = { 1: "1.19.5", 2: pinnedVersion }

export const builtCli = join(import.meta.dirname, "../dist/cli.cjs")

const limit = { context: 2_000_000, output: 8000 }

/** A user's config: two models, a command to ask about, and a file not to read. */
function userConfig(generation: 1 | 2, baseURL: string, apiKey: string): JsonObject {
  if (generation === 1) {
    const models = { small: { limit }, large: { limit } }
    return {
      model: "sim/small",
      enabled_providers: ["sim"],
      permission: { bash: { "touch *": "ask" }, read: { "*secret*": "deny" } },
      provider: { sim: { npm: "@ai-sdk/openai-compatible", options: { baseURL, apiKey }, models } },
    }
  }
  const model = { limit, capabilities: { tools: true, input: ["text"], output: ["text"] } }
  const sim = { package: "@opencode/ai/providers/openai-compatible", settings: { baseURL, apiKey } }
  return {
    model: "sim/small",
    plugins: ["ollama", "lmstudio", "vllm"].map((local) => `-opencode.provider.${local}`),
    permissions: [
      { action: "shell", resource: "touch *", effect: "ask" },
      { action: "read", resource: "*secret*", effect: "deny" },
    ],
    providers: { sim: { ...sim, models: { small: model, large: model } } },
  }
}

/** Runs a program to its end. */
export const execute = (
  [program = "", ...args]: ReadonlyArray<string>,
  { input = "", ...options }: { cwd: string; env: NodeJS.ProcessEnv; input?: string },
) =>
  new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(program, args, { ...options, maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? error?.signal ?? 0, stdout, stderr }),
    )
    child.stdin?.on("error", () => {}).end(input)
  })

/** A user in the folder `home`, with an OpenCode on PATH whose model is simulated. It says "ready" unless told else. */
export const makeWorld = Effect.fnUntraced(function* (home: string, generation: 1 | 2) {
  const layout = layoutOf(home)
  const model = yield* serveModel({ describe: describeRequest })
  yield* model.llm.serve(() => Stream.make(Llm.text("ready")))
  const program = yield* fetchRelease(versions[generation])
  const config = userConfig(generation, `${model.url}/v1`, model.apiKey)
  const configFile = join(layout.config, "opencode.json")
  for (const folder of [layout.config, layout.drive, layout.tmp, layout.project]) mkdirSync(folder, { recursive: true })
  writeFileSync(configFile, JSON.stringify(config))
  writeFileSync(join(layout.drive, "models.json"), "{}")
  writeFileSync(join(home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.invalid\n")
  const isolated = isolatedEnv(layout, model.url)
  const env = {
    ...isolated,
    PATH: `${dirname(program)}:${isolated.PATH}`,
    OPENCODE_DB: "sessions.db",
    OPENCODE_DRIVE_OPENCODE: "opencode",
  }
  const cwd = layout.project
  const git = (...args: ReadonlyArray<string>) => execFileSync("git", args, { cwd, env, encoding: "utf8" })
  git("init", "--quiet", "--initial-branch=main")
  git("commit", "--quiet", "--allow-empty", "--message=Start")
  const cli = (args: ReadonlyArray<string>, options: { input?: string; cwd?: string; env?: NodeJS.ProcessEnv } = {}) =>
    execute([process.execPath, builtCli, ...args], { cwd, ...options, env: { ...env, ...options.env } })
  yield* Effect.addFinalizer(() =>
    Effect.promise(async () => {
      const { jobs } = JSON.parse((await cli(["status", "--json"])).stdout) as { jobs: Array<Record<string, string>> }
      for (const { id = "", endedAt } of jobs) if (endedAt === undefined) await cli(["cancel", id])
      await cli(["prune"])
    }),
  )
  return { model, home, cwd, env, program, config, configFile, git, cli }
})
