import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { setTimeout } from "node:timers/promises"
import fc from "fast-check"
import { expect, test } from "vitest"
import { cli, launch, ok } from "../support/cli.ts"
import { scratch } from "../support/files.ts"
import { allEnd, eventually, family } from "../support/processes.ts"
import { filesIn } from "./support.ts"

const plugin = `export default { id: "mine", setup({ ui, keymap }) {
  const commands = [7, 8, 9].map((code) => ({ id: "mine.exit" + code, run: () => process.exit(code) }))
  ui.slot({ append: "app", render: () => void keymap.layer(() => ({ mode: "global", commands })) })
} }`

/** The user has files with the names that findings would get. */
const mine = { "findings/notes.md": "mine", "findings/crash-the-tui-ended-with-exit-code-mine.ts": "mine" }

function prepare() {
  const cwd = scratch({ "mine/tui.js": plugin, ...mine })
  const options = { cwd, env: { OPENCODE_DRIVE_HOME: scratch(), TMPDIR: scratch() } }
  const read = (name) => readFileSync(join(cwd, "findings", name), "utf8")
  const names = () => readdirSync(join(cwd, "findings"))
  const programs = () => names().filter((name) => name.endsWith(".ts") && read(name) !== "mine")
  const expectWhole = () => {
    for (const path of Object.keys(mine)) expect(readFileSync(join(cwd, path), "utf8")).toBe("mine")
    for (const name of programs()) {
      expect(read(name)).toMatch(/\}\)\n$/)
      expect(read(name.replace(/ts$/, "trace.html"))).toContain("</html>")
    }
  }
  return { options, names, programs, expectWhole }
}

const explore = (...more) => ["explore", "--plugin", "mine", "--seed", "1", "--jobs", "2", ...more]
const moments = fc.sample(fc.noBias(fc.nat(12_000)), { seed: 1, numRuns: 6 })

test.each(moments.map((ms, at) => [at % 3 ? "SIGKILL" : "SIGINT", ms]))(
  "%s of explore after %i ms leaves nothing running, and only whole findings",
  async (signal, ms) => {
    const { options, programs, expectWhole } = prepare()
    const { child, done } = launch(explore(), options)
    // Here the moment is the input.
    await setTimeout(ms)
    const [processes, written] = [family(child.pid), programs()]
    child.kill(signal)
    await done
    await allEnd(processes)
    expectWhole()
    expect(programs()).toEqual(expect.arrayContaining(written))
    await ok(["prune", "--force"], options)
    await eventually(() => Object.values(options.env).flatMap(filesIn)).toEqual([])
  },
)

test("two runs at once, after one that was killed, keep every finding and leave no draft", async () => {
  const { options, names, programs, expectWhole } = prepare()
  const killed = launch(explore(), options)
  await expect.poll(programs, { timeout: 300_000 }).not.toEqual([])
  killed.child.kill("SIGKILL")
  await killed.done
  const earlier = programs()
  const runs = await Promise.all([1, 2].map(() => cli(explore("--walks", "3", "--json"), options)))
  expect(runs.map(({ code }) => code)).toEqual([1, 1])
  const [first, second] = runs.map(({ stdout }) =>
    JSON.parse(stdout).findings.map(({ program }) => program.split("/").at(-1)),
  )
  expect(programs()).toEqual(expect.arrayContaining([...earlier, ...first, ...second]))
  expect(names().filter((name) => name.startsWith("."))).toEqual([])
  expectWhole()
})
