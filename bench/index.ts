// Runs every benchmark in this folder, or those named: `npm run bench -- live programs`.
import { spawnSync } from "node:child_process"
import { readdirSync } from "node:fs"
import { availableParallelism, cpus } from "node:os"
import { basename, join } from "node:path"

const all = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".ts") && file !== "index.ts" && file !== "harness.ts")
  .map((file) => basename(file, ".ts"))
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all

console.log(
  `Node ${process.version}, ${process.platform} ${process.arch}, ${availableParallelism()} cores of ${cpus()[0]?.model}`,
)
for (const name of chosen) {
  if (!all.includes(name)) throw new Error(`There is no benchmark "${name}". There are: ${all.join(", ")}.`)
  console.log(`\n${name}`)
  const { status } = spawnSync("tsx", [join(import.meta.dirname, `${name}.ts`)], { stdio: "inherit" })
  if (status !== 0) process.exitCode = 1
}
