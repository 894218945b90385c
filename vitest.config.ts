import { defineConfig } from "vitest/config"

// The mode picks the suite by the end of its files' names: `test`, which is the default, `slow` or `stress`.
export default defineConfig(({ mode }) => ({
  // OpenCode's flows import Drive as any user's do.
  resolve: { alias: [{ find: /^opencode-drive$/, replacement: `${import.meta.dirname}/src/index.ts` }] },
  test: {
    include: [`{packages,apps}/*/test/**/*.${mode}.ts`, `test/**/*.${mode}.ts`],
    globalSetup: "test/support/global-setup.ts",
    setupFiles: "test/support/each-file.ts",
    // Tests wait for conditions. These bounds only turn a hang into a failure.
    testTimeout: mode === "stress" ? 1_800_000 : 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
  },
}))
