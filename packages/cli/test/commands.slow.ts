import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { cli } from "../../../test/support/cli.ts"
import { scratch } from "../../../test/support/files.ts"
import { ownCache, repository } from "../../../test/support/git.ts"

const flows = scratch({
  "flow.ts": `import { defineFlow } from "opencode-drive"
export default defineFlow({
  id: "all",
  title: "All",
  commands: { skip: { "It is OpenCode's own.": /^home--(?!pet-)/, "It only moves.": /--dialog-/ } },
  states: { home: { title: "Home", shows: "Ask anything" } },
  run: ({ checkpoint }) => checkpoint("home"),
})`,
})
const scenarios = ["--scenarios", join(flows, "flow.ts")]
const env = { XDG_CACHE_HOME: ownCache() }

const commands = {
  adopt: `async () => {
    const kind = await ui.dialog.select({ title: "Adopt a pet", options: [{ title: "Otter", value: "otter" }] })
    if (kind) ui.toast.show({ message: "Adopted an " + kind })
  }`,
  feed: `() => ui.toast.show({ message: "Fed" })`,
  nap: "() => {}",
  trip: "() => process.exit(3)",
  run: "() => process.exit(0)",
}

const plugin = (...names) => ({
  ".opencode/plugins/pet/tui.js": `export default { id: "pet", setup({ ui, keymap }) {
  const commands = [${names.map((name) => `{ id: "pet.${name}", title: "${name}", run: ${commands[name]} }`).join()}]
  ui.slot({ append: "app", render: () => void keymap.layer(() => ({ mode: "global", commands })) })
} }`,
})

test(
  "a command that a plugin gains is an added state, and one that it loses a removed one",
  { timeout: 600_000 },
  async () => {
    const project = repository(plugin("feed", "nap", "run"))
    project.commit("Feed")
    project.write(plugin("adopt", "nap", "run", "trip"))
    const run = (...args) => cli([...args, ...scenarios], { cwd: project.root, env })
    const reviewed = await run("review", "--json")
    expect(reviewed.code, reviewed.stderr).toBe(1)
    const { after, ...diff } = JSON.parse(reviewed.stdout)
    expect(diff).toMatchObject({
      added: ["all/home--pet-adopt", "all/home--pet-adopt--enter"],
      removed: ["all/home--pet-feed"],
      changed: [],
      unreached: ["all/home--pet-trip"],
      unchanged: ["all/home"],
    })
    const [flow] = JSON.parse(readFileSync(join(after.folder, "manifest.json"), "utf8")).flows
    expect(flow.commands.filter(({ id }) => /pet-(nap|run)/.test(id)).map(({ leftOut }) => leftOut)).toEqual([
      "It draws nothing.",
      "It ends the TUI.",
    ])
    expect(flow.states[2].title).toBe("Home › adopt › Enter")
    expect(readFileSync(join(after.folder, flow.states[2].frame), "utf8")).toContain("Adopted an otter")

    project.commit("Adopt")
    const bisected = await run("bisect", "all/home--pet-adopt", "HEAD~1", "HEAD")
    expect(bisected.stdout, bisected.stderr).toMatch(/first changed at \w+ Adopt\n[^]*1 added/)
  },
)
