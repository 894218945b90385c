import { rmSync } from "node:fs"
import { join, resolve } from "node:path"
import { bundle, bundleBin, root } from "../../../scripts/bundle.ts"
import { writeLicences } from "../../../scripts/notices.ts"

const source = (file: string): string => resolve(import.meta.dirname, "../src", file)
const dist = resolve(import.meta.dirname, "../dist")

rmSync(dist, { recursive: true, force: true })
await Promise.all([
  bundleBin(source("cli.ts"), join(dist, "cli.cjs"), {
    define: { "import.meta.dirname": "__dirname" },
    // Only the worker runs the code that reads `import.meta.url`.
    logOverride: { "empty-import-meta": "silent" },
  }),
  bundle({
    entryPoints: { worker: source("worker/main.ts"), keeper: source("server/main.ts"), guard: source("guard/main.ts") },
    outdir: dist,
  }),
  bundle({ entryPoints: [source("plugin/index.ts")], outdir: join(dist, "plugin") }),
  // What an OpenCode that runs from a checkout loads first.
  bundle({
    entryPoints: [join(root, "packages/opencode/src/plugin/checkout-preload.ts")],
    outdir: resolve(dist, "../assets/plugin"),
  }),
])
writeLicences(dist)
