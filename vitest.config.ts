import { defineConfig } from "vitest/config"

export default defineConfig({
  // OpenCode's flows import Drive as any user's do.
  resolve: { alias: [{ find: /^opencode-drive$/, replacement: `${import.meta.dirname}/src/index.ts` }] },
  test: {
    include: ["{packages,apps}/*/test/**/*.test.ts", "test/**/*.test.ts"],
    globalSetup: "test/support/global-setup.ts",
    setupFiles: "test/support/each-file.ts",
    // Tests wait for conditions. These bounds only turn a hang into a failure.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
  },
})
