import type { JsonObject } from "./json.ts"

/** The simulated model, as OpenCode knows and shows it. */
export const simulatedModel = {
  provider: "sim",
  providerName: "Drive",
  id: "simulated",
  name: "Simulated Model",
  limit: { context: 200_000, output: 32_000 },
} as const

/** The config, in v2's spelling, that makes it OpenCode's model. */
export function simulatedConfig(server: { readonly url: string; readonly apiKey: string }): JsonObject {
  const { provider, providerName, id, name, limit } = simulatedModel
  return {
    model: `${provider}/${id}`,
    update: "disable",
    providers: {
      [provider]: {
        name: providerName,
        package: "@opencode/ai/providers/openai-compatible",
        settings: { apiKey: server.apiKey, baseURL: `${server.url}/v1` },
        models: { [id]: { name, limit, capabilities: { tools: true, input: ["text", "image"], output: ["text"] } } },
      },
    },
  }
}
