import { rmSync } from "node:fs"
import { join } from "node:path"
import { build, type BuildOptions } from "esbuild"

const root = join(import.meta.dirname, "..")

const common: BuildOptions = {
  absWorkingDir: root,
  outdir: "dist",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  logLevel: "warning",
}

rmSync(join(root, "dist"), { recursive: true, force: true })
await Promise.all([
  // One CommonJS file starts faster than a module does.
  build({
    ...common,
    entryPoints: ["src/cli.ts"],
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    define: { "import.meta.dirname": "__dirname" },
  }),
  // Split, so that a job loads only its own transport and SDK.
  build({
    ...common,
    entryPoints: { worker: "src/worker/main.ts", keeper: "src/server/main.ts" },
    format: "esm",
    splitting: true,
    banner: { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);' },
  }),
])
