// Runs the examples of the README, the skill and the driver's manual. The word `fragment` after a block's language
// exempts it. The blocks of a page run in their order, in one folder, so one may use the files of another.
import { readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, describe, expect, onTestFinished, test } from "vitest"
import { bin, cli, ok } from "./support/cli.ts"
import { scratch } from "./support/files.ts"
import { severalBoots } from "./support/processes.ts"
import { exec, root, typeCheck, vitestProject } from "./support/user-project.ts"

/** Their own workspaces test the companions' pages. */
const companions = ["agent.md", "bridge.md", "delegate.md"]
const manual = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md") && !companions.includes(name))
const pages = ["README.md", "skills/opencode-drive/SKILL.md", ...manual.map((name) => `docs/${name}`)]

/** The shell lines that put a module to its use, going by what it exports. */
function usesOf(file, code) {
  if (code.includes("export default defineScript("))
    return [`check ${file}`, `start --name example --script ${file}`, "stop --name example"]
  if (code.includes("export default defineFlow(")) return [`check imports-${file}`, `capture --scenarios list-${file}`]
  return [code.includes("export default") ? `run ${file}` : `run imports-${file}`]
}

function examplesOf(page) {
  const text = readFileSync(join(root, page), "utf8")
  return Array.from(text.matchAll(/^```(.*)\n([^]*?)^```$/gm), ({ 1: info, 2: code, index }) => ({
    info,
    code,
    line: text.slice(0, index).split("\n").length,
  })).filter(({ info, code }) => info === "ts" || (info === "sh" && /(^|[\s(])opencode-drive /m.test(code)))
}

const succeeds = async (done) => {
  const { code, printed } = await done
  expect(code, printed).toBe(0)
}

const commands = scratch({ "opencode-drive": `#!/bin/sh\nexec "${process.execPath}" "${bin}" "$@"` })
const shell = (folder, script) => succeeds(exec(folder, "sh", ["-ec", `PATH="${commands}:$PATH"\n${script}`]))

async function runModule(folder, name, code) {
  const file = code.includes("opencode-drive/vitest") ? `${name}.test.ts` : `${name}.ts`
  writeFileSync(join(folder, file), code)
  if (file.endsWith(".test.ts")) {
    await succeeds(typeCheck(folder, file))
    return succeeds(exec(folder, "vitest", ["run", file]))
  }
  writeFileSync(join(folder, `imports-${file}`), `import "./${file}"\nexport { void as default } from "effect/Effect"`)
  writeFileSync(join(folder, `list-${file}`), `import flow from "./${file}"\nexport default [flow]`)
  return shell(
    folder,
    usesOf(file, code)
      .map((use) => `opencode-drive ${use}`)
      .join("\n"),
  )
}

describe.each(pages.filter((page) => examplesOf(page).length > 0))("%s", (page) => {
  let folder
  beforeAll(() => void (folder = vitestProject()))

  test.for(examplesOf(page))("$info at line $line", severalBoots, async ({ info, code, line }) => {
    onTestFinished(() => cli(["prune", "--force"]))
    await (info === "sh" ? shell(folder, code) : runModule(folder, `line-${line}`, code))
    expect(await ok(["list", "--json"]), "An example stops what it starts.").toBe("[]")
  })
})

test("the skill has the front matter that agents look for, and ships with the example", () => {
  expect(readFileSync(join(root, pages[1]), "utf8")).toMatch(
    /^---\nname: opencode-drive\ndescription: .{1,1024}\n---\n/,
  )
  const { files } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"))
  expect(files).toEqual(expect.arrayContaining(["skills", "examples"]))
})
