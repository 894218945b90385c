import { mkdirSync, writeFileSync } from "node:fs"
import { basename, dirname, join, relative } from "node:path"
import type { BuildOptions, Plugin } from "esbuild"
import { bundle, readManifest, root } from "./bundle.ts"

/** `effect`, and each of its folders that has an index, such as `effect/http`. */
function effectIndexes(): Array<string> {
  const { exports } = readManifest(join(root, "node_modules/effect"))
  const indexes = Object.entries(exports).filter(([, file]) => typeof file === "string" && file.endsWith("/index.js"))
  return indexes.map(([subpath]) => join("effect", subpath))
}

const entryName = (index: string): string => index.replaceAll("/", "-")

/** Each index takes the core along. Otherwise esbuild would cut the core into a chunk for each set of its users. */
const withCore: Plugin = {
  name: "with-core",
  setup(build) {
    build.onResolve({ filter: /^index:/ }, ({ path }) => ({ path: path.slice("index:".length), namespace: "index" }))
    build.onLoad({ filter: /./, namespace: "index" }, ({ path }) => ({
      contents: `export * as core from "effect"; export * as index from "${path}"`,
      resolveDir: root,
    }))
  },
}

const scriptsEffect = join(root, "packages/cli/src/programs/endless.ts")

/** Puts Drive's variant of `effect/Effect` in its place, for all but Effect's own modules and that variant itself. */
const withEndlessWaits: Plugin = {
  name: "with-endless-waits",
  setup(build) {
    build.onResolve({ filter: /^(effect\/Effect|\.\/Effect\.js)$/ }, ({ path, importer }) => {
      const replaced = path.startsWith(".") ? importer.endsWith("/effect/dist/index.js") : importer !== scriptsEffect
      return replaced ? { path: scriptsEffect } : undefined
    })
  },
}

/** Effect holds two whole web apps for API docs, 5 MB, as strings. Its installed copy has them for whoever asks. */
const withoutApiDocs: Plugin = {
  name: "without-api-docs",
  setup: (build) =>
    build.onLoad({ filter: /effect\/dist\/http-api\/internal\/httpApi(Scalar|Swagger)\.js$/ }, ({ path }) => ({
      contents: `import { createRequire } from "node:module"
        import { pathToFileURL } from "node:url"
        const manifest = pathToFileURL(createRequire(import.meta.url).resolve("effect/package.json"))
        export const { css, javascript } = await import(new URL("dist/http-api/internal/${basename(path)}", manifest).href)`,
    })),
}

/** Writes the module that a user's import of `specifier` gets: the members of a namespace in a bundle. */
function writeFacade(outdir: string, specifier: string, index: string, path: string, namespace: object): void {
  const file = join(outdir, "modules", `${specifier}.js`)
  const names = Object.keys(namespace)
  const source = `import { index } from "${relative(dirname(file), join(outdir, entryName(index)))}.js"
const { ${names.map((name, at) => `${name}: _${at}`).join(", ")} } = ${path}
export { ${names.map((name, at) => `_${at} as ${name}`).join(", ")} }
`
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, source)
}

/**
 * Bundles Drive with the whole of Effect, for the processes that load users' TypeScript. Effect as installed is some
 * hundred files, and takes longer to load than a program takes to type-check.
 */
export async function buildHost(
  outdir: string,
  entries: Readonly<Record<string, string>>,
  outside: BuildOptions,
): Promise<void> {
  const indexes = effectIndexes()
  const entryPoints = {
    ...entries,
    ...Object.fromEntries(indexes.map((index) => [entryName(index), `index:${index}`])),
  }
  await bundle({ entryPoints, outdir, ...outside, plugins: [withCore, withEndlessWaits, withoutApiDocs] })
  for (const index of indexes) {
    const modules = (await import(index)) as Record<string, unknown>
    writeFacade(outdir, index, index, "index", modules)
    for (const [name, module] of Object.entries(modules)) {
      if (typeof module === "object" && module !== null)
        writeFacade(outdir, `${index}/${name}`, index, `index.${name}`, module)
    }
  }
}
