import { rmSync } from "node:fs"
import { fileURLToPath } from "node:url"
import { build } from "esbuild"

/** Bundles the command and the engine into `outdir`. What is imported lazily gets a file of its own. */
export async function bundle(outdir: string): Promise<void> {
  rmSync(outdir, { recursive: true, force: true })
  await build({
    absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
    entryPoints: ["src/occ.ts", "src/engine.ts"],
    outdir,
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    external: ["@vscode/ripgrep"],
    minifyWhitespace: true,
    minifySyntax: true,
    // Some of the bundled libraries are CommonJS.
    banner: {
      js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
    },
  })
}
