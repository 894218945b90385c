import { cpSync } from "node:fs"
import { join, relative } from "node:path"
import { type FileSystemError, tryFile, writeAtomic } from "@drive/process"
import * as Effect from "effect/Effect"
import { pluginFile } from "../assets.ts"
import { readConfigFile } from "../config-file.ts"
import { ConfigError } from "../errors.ts"
import type { Generation, Setup } from "../generation.ts"
import { type JsonObject, stableJson } from "../json.ts"
import { departures } from "../shape.ts"
import { simulatedModel } from "../simulated-model.ts"
import { writeStandInShell } from "../stand-in.ts"
import { isTabled, serverShape } from "./settings.ts"

/** The config that lies under the project's own. */
export function baseConfig({ model }: Pick<Setup, "model">): JsonObject {
  const { provider, providerName, id, name, limit } = simulatedModel
  return {
    model: `${provider}/${id}`,
    update: "disable",
    // These would look for model servers of the user's on loopback.
    plugins: ["ollama", "lmstudio", "vllm"].map((local) => `-opencode.provider.${local}`),
    providers: {
      [provider]: {
        name: providerName,
        package: "@opencode/ai/providers/openai-compatible",
        settings: { apiKey: model.apiKey, baseURL: `${model.url}/v1` },
        models: { [id]: { name, limit, capabilities: { tools: true, input: ["text", "image"], output: ["text"] } } },
      },
    },
  }
}

const checkKeys = Effect.fnUntraced(function* ({
  layout,
  version,
}: Setup): Effect.fn.Return<void, ConfigError | FileSystemError> {
  for (const folder of [layout.config, layout.project, join(layout.project, ".opencode")]) {
    for (const path of [join(folder, "opencode.json"), join(folder, "opencode.jsonc")]) {
      const problems = departures(yield* readConfigFile(path), serverShape)
      if (problems.length === 0 || !isTabled(version)) continue
      const message = `OpenCode would ignore these settings of ${relative(layout.home, path)}:\n  ${problems.join("\n  ")}`
      yield* new ConfigError({ message })
    }
  }
})

export const prepare: Generation["prepare"] = Effect.fnUntraced(function* (setup) {
  const { layout, password, simulated } = setup
  const config = join(layout.drive, "opencode.json")
  const plugin = join(layout.config, "plugins", "opencode-drive")
  yield* checkKeys(setup)
  yield* writeAtomic(config, stableJson(baseConfig(setup)), 0o600)
  yield* tryFile("create", plugin, () => cpSync(pluginFile("v2"), plugin, { recursive: true }))
  const binding = simulated.includes("shell") ? { shell: yield* writeStandInShell(layout) } : {}
  return {
    server: {
      OPENCODE_PASSWORD: password,
      OPENCODE_CONFIG: config,
      OPENCODE_CONFIG_CONTENT: JSON.stringify(binding),
      OPENCODE_PRINT_LOGS: "1",
    },
    tui: { OPENCODE_PASSWORD: password },
  }
})
