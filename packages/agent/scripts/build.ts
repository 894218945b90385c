import { chmodSync, cpSync, rmSync } from "node:fs"
import { join, resolve } from "node:path"
import { bundle, root } from "../../../scripts/bundle.ts"
import { emitDeclarations } from "../../../scripts/declarations.ts"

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
cpSync(join(root, "LICENSE"), join(dist, "LICENSE"))
