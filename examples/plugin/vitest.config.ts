import { defineConfig } from "vitest/config"

// Each test starts an OpenCode, and the very first may have to fetch it.
export default defineConfig({ test: { testTimeout: 120_000, hookTimeout: 120_000 } })
