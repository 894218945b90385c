import { resolve } from "node:path"
import { defineConfig } from "vitest/config"
import base from "../../vitest.config.ts"

export default defineConfig({
  root: resolve(import.meta.dirname, "../.."),
  test: { ...base.test, include: ["test/stress/*.stress.ts"], testTimeout: 1_800_000 },
})
