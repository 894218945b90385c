import { execFileSync } from "node:child_process"
import { cpSync, readFileSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import { bundle } from "./bundle.ts"

const root = fileURLToPath(new URL("..", import.meta.url))
const dist = join(root, "dist")
const emitted = join(dist, "emitted")

await bundle(dist)
cpSync(join(root, "../../LICENSE"), join(dist, "LICENSE"))
execFileSync("tsc", ["-p", "tsconfig.build.json", "--outDir", emitted], { cwd: root, stdio: "inherit" })

// Only the declarations that the engine's own reach are published. A set visits what is added while it is walked.
const reached = new Set(["engine.d.ts"])
for (const name of reached) {
  const path = join(emitted, "agent/src", name)
  for (const [, specifier = ""] of readFileSync(path, "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)) {
    if (!specifier.startsWith(".")) throw new Error(`${name} needs ${specifier}, which is bundled and so has no types.`)
    reached.add(join(dirname(name), specifier.replace(/\.ts$/, ".d.ts")))
  }
  cpSync(path, join(dist, name))
}
rmSync(emitted, { recursive: true })
