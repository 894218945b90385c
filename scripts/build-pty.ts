// node-pty as installed is 26 MB, nearly all of it for Windows, and has install scripts that pnpm and Bun ask about.
import { cpSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { root } from "./bundle.ts"

/** How the bundles import that copy. `imports` in package.json says where it is. */
export const ptyAlias = "#node-pty"

const modules = ["index", "unixTerminal", "terminal", "eventEmitter2", "utils"].map((name) => `lib/${name}.js`)
const programs = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64"].map((name) => `prebuilds/${name}`)

/** Copies the part of node-pty that runs on Linux and macOS. */
export function copyPty(folder: string): void {
  for (const path of [...modules, ...programs])
    cpSync(join(root, "node_modules/node-pty", path), join(folder, path), { recursive: true })
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "commonjs" }))
}
