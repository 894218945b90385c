// The `catalog:*` scripts: commands of opencode-drive, with OpenCode's flows and the site's folder of sets.
import { existsSync } from "node:fs"
import { fileURLToPath } from "node:url"

/** @type {(path: string) => string} */
const here = (path) => fileURLToPath(new URL(path, import.meta.url))

const bin = new URL("../../../dist/bin.cjs", import.meta.url)
const [command = "", ...args] = process.argv.splice(2)
if (!existsSync(bin)) await import("../../../scripts/setup.mjs")

const scenarios = ["capture", "reproduce", "states"].includes(command)
  ? ["--scenarios", here("../scenarios/index.ts")]
  : []
const out = ["capture", "diff", "merge"].includes(command) ? ["--out", here("../captures")] : []

// A script runs in the package's folder. Bun tells where the user stands in one variable, and npm in another.
const { npm_config_user_agent: runner = "", npm_config_local_prefix: bunFolder, INIT_CWD: npmFolder } = process.env
process.chdir((runner.startsWith("bun/") ? bunFolder : npmFolder) ?? ".")
process.argv.push(command, ...scenarios, ...out, ...args)
await import(bin.href)
