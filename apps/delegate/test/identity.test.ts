import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, onTestFinished, test, vi } from "vitest"
import { scratch } from "../../../test/support/files.ts"
import { configStamp } from "../src/server/identity.ts"

test("a server is outdated by a change to any file that `instructions` names, and by no other", () => {
  const [home, elsewhere] = [scratch({ "mine.md": "" }), scratch({ "team.md": "" })]
  onTestFinished(() => void vi.unstubAllEnvs())
  for (const name of ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"]) vi.stubEnv(name, home)
  const named = ["STYLE.md", "rules/**/*.md", "~/mine.md", join(elsewhere, "*.md"), "https://example.invalid/more.md"]
  const project = scratch({
    ".git/HEAD": "",
    "opencode.jsonc": `\ufeff// Mine\r\n{ "instructions": ${JSON.stringify(named)}, }`,
    "STYLE.md": "",
    "src/a.ts": "",
  })
  const outdates = (...path) => {
    const before = configStamp(join(project, "src"))
    mkdirSync(join(...path, ".."), { recursive: true })
    writeFileSync(join(...path), "New")
    return configStamp(join(project, "src")) !== before
  }
  expect([
    outdates(project, "STYLE.md"),
    outdates(project, "rules/new/tabs.md"),
    outdates(home, "mine.md"),
    outdates(elsewhere, "team.md"),
  ]).toEqual([true, true, true, true])
  expect([outdates(project, "README.md"), outdates(project, "src/a.ts")]).toEqual([false, false])
})
