import { chmodSync, rmSync } from "node:fs"
import { join, resolve } from "node:path"
import { bundle } from "../../../scripts/bundle.ts"
import { emitDeclarations } from "../../../scripts/declarations.ts"
import { writeLicences } from "../../../scripts/notices.ts"

const source = (file: string): string => resolve(import.meta.dirname, "../src", file)
const dist = resolve(import.meta.dirname, "../dist")

rmSync(dist, { recursive: true, force: true })
await Promise.all([
  bundle({
    entryPoints: [source("occ.ts"), source("engine.ts")],
    outdir: dist,
    chunkNames: "chunks/[name]-[hash]",
    external: ["@vscode/ripgrep"],
  }),
  emitDeclarations([source("engine.ts")], join(dist, "types")),
])
chmodSync(join(dist, "occ.js"), 0o755)
writeLicences(dist)
