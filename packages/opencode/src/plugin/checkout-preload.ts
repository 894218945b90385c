// Bun runs this before a checkout's entry. It loads what the checkout's bunfig.toml preloads, which Bun itself reads
// only in the working folder, and keeps the output of the JSX compiler, which is half of the cost of a start.
import { createHash, randomUUID } from "node:crypto"
import { existsSync, readFileSync } from "node:fs"
import { mkdir, readFile, rename, writeFile } from "node:fs/promises"
import { dirname, join, relative, resolve } from "node:path"
import { finishConfining } from "./confined.ts"

interface Loaded {
  readonly contents: string
  readonly loader: "js"
}

type Load = (file: { readonly path: string }) => Promise<Loaded>

interface BunPlugin {
  readonly name: string
  setup(build: { onLoad(options: { readonly filter: RegExp }, load: Load): void }): void
}

/** The part of Bun's global that this uses. */
declare const Bun: {
  readonly main: string
  readonly TOML: { parse(text: string): { readonly preload?: string | ReadonlyArray<string> } }
  resolveSync(specifier: string, from: string): string
  plugin(plugin: BunPlugin): void
}

const workspace = resolve(Bun.main, "../..")
const root = resolve(workspace, "../..")
const compilerPreload = "@opentui/solid/preload"

/** The checkout's own compiler, as a function. The options keep its output the same whenever it is called. */
async function openCompiler(): Promise<Load> {
  const { createSolidTransformPlugin } = (await import(Bun.resolveSync("@opentui/solid/bun-plugin", workspace))) as {
    readonly createSolidTransformPlugin: (options: object) => BunPlugin
  }
  const loads: Array<readonly [RegExp, Load]> = []
  createSolidTransformPlugin({ moduleName: "@opentui/solid", resolvePath: () => null }).setup({
    onLoad: ({ filter }, load) => loads.push([filter, load]),
  })
  return (file) => loads.find(([filter]) => filter.test(file.path))?.[1](file) ?? Promise.reject(new Error(file.path))
}

async function keep(path: string, contents: string): Promise<void> {
  const draft = `${path}.${randomUUID()}`
  await mkdir(dirname(path), { recursive: true })
  await writeFile(draft, contents)
  await rename(draft, path)
}

/** Serves the checkout's JSX files from `cache`, by their content and the lock file, which fixes the compiler. */
function keepCompiled(cache: string): void {
  const digest = (...parts: ReadonlyArray<string | Uint8Array>): string =>
    parts.reduce((hash, part) => hash.update(part).update("\0"), createHash("sha256")).digest("hex")
  let lock: string | undefined
  let compiler: Promise<Load> | undefined
  const load: Load = async ({ path }) => {
    lock ??= digest(readFileSync(join(root, "bun.lock")))
    const source = readFileSync(path)
    const kept = join(cache, `${digest(lock, relative(root, path), source)}.js`)
    // The cache may be emptied at any moment.
    const contents = await readFile(kept, "utf8").catch(() => undefined)
    if (contents !== undefined) return { contents, loader: "js" }
    const compiled = await (await (compiler ??= openCompiler()))({ path })
    // The compiler reads the file again, and an editor may have saved it meanwhile.
    if (!source.equals(readFileSync(path))) return compiled
    await keep(kept, compiled.contents).catch(() => {})
    return compiled
  }
  const filter = new RegExp(`^${root.replace(/[^\w/]/g, "\\$&")}/(?!.*/node_modules/|node_modules/).*\\.[jt]sx$`)
  Bun.plugin({ name: "opencode-drive-compiled", setup: (build) => build.onLoad({ filter }, load) })
}

await finishConfining()
const bunfig = join(workspace, "bunfig.toml")
const preloads = [existsSync(bunfig) ? (Bun.TOML.parse(readFileSync(bunfig, "utf8")).preload ?? []) : []].flat()
const cache = process.env.BUN_RUNTIME_TRANSPILER_CACHE_PATH
if (cache && preloads.includes(compilerPreload) && existsSync(join(root, "bun.lock"))) keepCompiled(cache)
for (const preload of preloads) await import(Bun.resolveSync(preload, workspace))
