// Builds the published package into dist. docs/architecture.md says what each part is for.
import { createHash } from "node:crypto"
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { basename, join } from "node:path"
import type { BuildOptions } from "esbuild"
import { buildHost } from "./build-host.ts"
import { copyPty, ptyAlias } from "./build-pty.ts"
import { bundle, bundleBin, copyAssets, readManifest, root } from "./bundle.ts"
import { copyBareEffectTypes, emitDeclarations } from "./declarations.ts"
import { writeNotices } from "./notices.ts"

const dist = join(root, "dist")
const cli = (file: string): string => join(root, "packages/cli/src", file)
const api = readdirSync(join(root, "src")).map((file) => join(root, "src", file))

/** Users' own Effect must be the library's, so there these stay outside. Drive's commands carry them, to start fast. */
const sharedWithUsers = ["effect", "@opencode/client"]
const dependencies = Object.keys(readManifest(root).dependencies ?? {})
const unbundled = dependencies.filter((name) => !sharedWithUsers.includes(name))

const without = (names: ReadonlyArray<string>): BuildOptions => ({
  external: [...names, ptyAlias],
  alias: { "node-pty": ptyAlias },
})

/** No command calls OpenCode's client, which is large. */
const withoutClient = without([...unbundled, "@opencode/client"])

/** Programs and scripts never run under Vitest. */
const apiInHost = api
  .filter((file) => basename(file) !== "vitest.ts")
  .map((file) => [join("modules/opencode-drive", basename(file, ".ts")).replace(/\/index$/, ""), file] as const)
const hostEntries = {
  run: cli("programs/run.ts"),
  catalog: cli("catalog/main.ts"),
  script: cli("supervisor/script-main.ts"),
  ...Object.fromEntries(apiInHost),
}

rmSync(dist, { recursive: true, force: true })
await Promise.all([
  bundleBin(cli("bin.ts"), join(dist, "bin.cjs"), {
    plugins: [
      {
        name: "main-on-demand",
        setup: (build) =>
          build.onResolve({ filter: /^\.\/main\.ts$/ }, () => ({ path: "./cli/main.js", external: true })),
      },
    ],
  }),
  bundle({ entryPoints: { main: cli("main.ts") }, outdir: join(dist, "cli"), ...withoutClient }),
  bundle({
    entryPoints: { supervisor: cli("supervisor/main.ts") },
    outdir: join(dist, "cli"),
    ...withoutClient,
  }),
  bundle({ entryPoints: [cli("programs/hooks.ts")], outdir: join(dist, "host"), ...without(unbundled) }),
  buildHost(join(dist, "host"), hostEntries, without(unbundled)),
  bundle({ entryPoints: api, outdir: join(dist, "lib"), ...without([...dependencies, "vitest"]) }),
  emitDeclarations(api, join(dist, "types")),
])
copyBareEffectTypes(join(dist, "host/effect-types"))
copyAssets(dist)
cpSync(join(root, "apps/catalog/assets"), join(dist, "assets"), { recursive: true })
copyPty(join(dist, "pty"))
// The pages of the site and of a trace are built by their own packages.
writeNotices(dist, ["node-pty", "preact", "astro"], "Each font's licence lies beside it, under assets.")

// Reviews keep their results by this, so another build of Drive plays its flows anew.
const files = readdirSync(dist, { recursive: true, withFileTypes: true }).filter(
  (entry) => entry.isFile() && /\.c?js$/.test(entry.name),
)
const paths = files.map(({ parentPath, name }) => join(parentPath, name)).toSorted()
const hash = [join(root, "package.json"), ...paths].reduce(
  (all, path) => all.update(readFileSync(path)),
  createHash("sha256"),
)
writeFileSync(join(dist, "build-id"), hash.digest("hex"))
