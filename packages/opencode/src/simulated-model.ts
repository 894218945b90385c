/** The simulated model, as OpenCode knows and shows it. */
export const simulatedModel = {
  provider: "sim",
  providerName: "Drive",
  id: "simulated",
  name: "Simulated Model",
  limit: { context: 200_000, output: 32_000 },
} as const
