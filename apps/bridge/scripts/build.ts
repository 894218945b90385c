import { chmodSync, rmSync } from "node:fs"
import { join, resolve } from "node:path"
import { bundle } from "../../../scripts/bundle.ts"
import { writeLicences } from "../../../scripts/notices.ts"

const dist = resolve(import.meta.dirname, "../dist")

rmSync(dist, { recursive: true, force: true })
await bundle({
  entryPoints: [resolve(import.meta.dirname, "../src/open-claude.ts")],
  outdir: dist,
  chunkNames: "chunks/[name]-[hash]",
  external: ["@anthropic-ai/claude-agent-sdk", "@vscode/ripgrep"],
})
chmodSync(join(dist, "open-claude.js"), 0o755)
writeLicences(dist)
