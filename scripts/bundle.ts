import { chmodSync, cpSync, existsSync, readdirSync, readFileSync } from "node:fs"
import { join, resolve } from "node:path"
import { build, type BuildOptions } from "esbuild"
import { directImports } from "./entries.ts"
import { noteBundled } from "./notices.ts"

/** The root of the checkout. */
export const root = resolve(import.meta.dirname, "..")

/** The members of a package.json that the builds read. */
export interface Manifest {
  readonly dependencies?: Readonly<Record<string, string>>
  readonly exports: Readonly<Record<string, unknown>>
}

export const readManifest = (folder: string): Manifest =>
  JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as Manifest

/** Bundles for Node as ES modules, with what entries share in chunks beside them. */
export async function bundle(options: BuildOptions): Promise<void> {
  const { metafile } = await build({
    bundle: true,
    splitting: true,
    platform: "node",
    target: "node20",
    format: "esm",
    // jsonc-parser's `main` loads its parts in a way that cannot be bundled.
    mainFields: ["module", "main"],
    // CommonJS dependencies need it to reach Node's own modules.
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
    // Names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    legalComments: "eof",
    logLevel: "warning",
    ...options,
    alias: { "@xterm/headless": "@xterm/headless/lib-headless/xterm-headless.js", ...options.alias },
    plugins: [...(options.plugins ?? []), directImports],
    metafile: true,
  })
  noteBundled(metafile)
}

/** Bundles a command as one CommonJS file, which Node starts several milliseconds sooner than a module. */
export async function bundleBin(entry: string, outfile: string, options: BuildOptions = {}): Promise<void> {
  await bundle({
    entryPoints: [entry],
    outfile,
    format: "cjs",
    splitting: false,
    banner: { js: "#!/usr/bin/env node" },
    ...options,
  })
  chmodSync(outfile, 0o755)
}

/** Copies the generated files of some packages, or of all, to where their bundled code looks for them. */
export function copyAssets(dist: string, packages: ReadonlyArray<string> = readdirSync(join(root, "packages"))): void {
  for (const name of packages) {
    const assets = join(root, "packages", name, "assets")
    if (existsSync(assets)) cpSync(assets, join(dist, "assets"), { recursive: true })
  }
}
