// Follows a page of the manual as a reader would, in a folder of its own. CONTRIBUTING.md says how blocks are marked.
import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { expect, onTestFinished } from "vitest"
import { blocksOf, installGlobally, save, shellScript } from "../../scripts/manual/pages.ts"
import { cli, ok } from "./cli.ts"
import { scratch } from "./files.ts"
import { ownCache } from "./git.ts"
import { exec, root, typeCheck, vitestProject } from "./user-project.ts"

const env = { ...installGlobally(scratch()), XDG_CACHE_HOME: ownCache() }

/** Whether a block is one to run. */
export const runs = ({ kind, language }) => kind === "example" && ["sh", "ts"].includes(language)

/** An empty folder with other packages above it. Only a page with tests has Drive installed in it. */
function folderFor(page) {
  if (blocksOf(page).some(({ code }) => code.includes("opencode-drive/vitest"))) return vitestProject()
  const above = scratch({ "project/.keep": "" })
  symlinkSync(join(root, "node_modules"), join(above, "node_modules"))
  return join(above, "project")
}

/** The shell lines that put a module with no name to its use, going by what it exports. */
function usesOf(folder, { code, line }) {
  const file = `line-${line}${code.includes("opencode-drive/vitest") ? ".test" : ""}.ts`
  save(folder, { file, code })
  save(folder, { file: `imports-${file}`, code: `import "./${file}"\nexport { void as default } from "effect/Effect"` })
  if (file.endsWith(".test.ts")) return `vitest run ${file}`
  const uses = code.includes("export default defineScript(")
    ? [`check ${file}`, `start --name example --script ${file}`, "stop --name example"]
    : code.includes("export default defineFlow(")
      ? [`check imports-${file}`, `capture --scenarios ${file}`]
      : [code.includes("export default") ? `run ${file}` : `run imports-${file}`]
  return uses.map((use) => `opencode-drive ${use}`).join("\n")
}

async function succeeds(where, done) {
  const { code, printed } = await done
  expect(code, `${where}\n${printed}`).toBe(0)
  return printed
}

/** Runs the examples of a page in their order, as the body of a test. */
export async function follow(page) {
  onTestFinished(() => cli(["prune", "--force"]))
  const folder = folderFor(page)
  let printed = ""
  for (const block of blocksOf(page)) {
    const where = `${page}:${block.line}`
    if (block.kind === "file") save(folder, block)
    if (block.file.endsWith(".test.ts")) await succeeds(where, typeCheck(folder, block.file))
    if (block.kind === "output")
      for (const part of block.code.split(/\n|…/)) expect(printed, where).toContain(part.trim())
    if (!runs(block)) continue
    const script = block.language === "sh" ? shellScript(block.code) : usesOf(folder, block)
    printed = await succeeds(where, exec(folder, "sh", ["-ec", script], env))
  }
  expect(await ok(["list", "--json"]), "A page stops what it starts.").toBe("[]")
}
