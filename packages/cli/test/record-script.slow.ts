import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { cli, flags, ok, send, start, waitFor } from "../../../test/support/cli.ts"
import { scratch } from "../../../test/support/files.ts"
import { eventually, severalBoots } from "../../../test/support/processes.ts"
import { pathIn } from "../src/record/program.ts"
import { literal, programSource, statement } from "../src/record/source.ts"

const queue = (...outputs) => ["llm.queue", { outputs }]
const awkward = 'It\'s `${x}` "quoted" \\ 日本\nand a second line'

test(
  "an exploration becomes a program that passes, and that fails when the screen is otherwise",
  severalBoots,
  async () => {
    const program = join(scratch(), "tests", "explored.ts")
    const project = scratch({
      "long.txt": "A line\n".repeat(50_000),
      "notes.txt": "A note from the project\n",
      "logo.bin": Buffer.from([0xff, 0xfe, 0]),
    })
    cpSync(project, join(await ok(["init", "--name", "explore"]), "files"), { recursive: true })
    await start("explore", ["--record-script", program, "--cols", "110", "--theme", "nord"])

    const [{ elements }] = await send("explore", "ui.state")
    const target = elements.find(({ editor }) => editor).num
    await send("explore", ["ui.click", { target }], ["ui.focus", { target }], ["ui.submit", { text: awkward }])
    // The person looks for a while, and the standard reply comes meanwhile.
    await eventually(async () => (await send("explore", "ui.text"))[0]).toMatch(/simulated reply[^]*Build · .* · /)
    await send(
      "explore",
      queue({ type: "toolCall", name: "shell", input: { command: "cat notes.txt; wc -c logo.bin" } }),
      queue({ type: "text", text: "All read." }),
      ["ui.submit", { text: "Read the notes" }],
      waitFor("All read."),
      "ui.settle",
    )
    const looks = [{ text: "A note from the project" }, { regex: "3 logo\\.bin" }, { text: "Never shown" }]
    expect(await send("explore", ...looks.map((query) => ["ui.matches", query]))).toEqual([true, true, false])
    expect(
      (await cli(["send", "--name", "explore", ...flags(["ui.waitFor", { text: "Missed", timeout: 1 }])])).code,
    ).toBe(1)
    await ok(["restart", "--name", "explore", "--tui-only"])
    await send(
      "explore",
      waitFor("All read."),
      ["ui.press", { key: "p", modifiers: { ctrl: true } }],
      waitFor("Commands"),
    )
    await send("explore", queue({ type: "text", text: "Never asked for" }))
    await ok(["restart", "--name", "explore"])
    await send("explore", ["ui.type", { text: "Afresh" }], ["ui.screenshot", { name: "recorded" }])
    await ok(["stop", "--name", "explore"])

    const source = readFileSync(program, "utf8")
    expect(source).toContain("theme: 'nord'")
    expect(source).toContain("cols: 110")
    expect(source.split("\n").length).toBeLessThan(200)
    expect(source).toContain("ui.focus(yield* ui.getElement(")
    expect(source).not.toMatch(/Missed|Never asked for/)
    const media = scratch()
    await ok(["run", program], { env: { OPENCODE_DRIVE_MEDIA_DIR: media } })
    expect(readdirSync(media, { recursive: true }).join()).toContain("recorded.png")

    // The wait that must fail need not take its five seconds.
    const hurried = source.replace(
      "waitFor('A note from the project')",
      "waitFor('A note from the project', { timeout: 1 })",
    )
    writeFileSync(program, hurried.replace("A note from the project\\n", "Another note\\n"))
    const { code, stderr } = await cli(["run", program])
    expect([code, stderr]).toEqual([1, expect.stringContaining("A note from the project")])
    expect(stderr).toContain("and a second line")
  },
)

test("a program names only what it uses, and a line separator in text stays as it is", () => {
  const source = programSource([{ options: "{}", statements: [statement("ui.type", "a\u2028b")] }])
  expect(source).toContain("({ ui, llm })")
  expect(source).toContain("a\u2028b")
})

test("a plugin or a session in the program's repository is named relative to the program", () => {
  const root = scratch({ ".git/HEAD": "" })
  const named = (path) => literal(pathIn(join(root, "tests/bug.ts"), path))
  expect([root, join(root, "tests"), join(root, "tests/#1 a:b.json"), "/elsewhere/a.json"].map(named)).toEqual([
    "new URL('..', import.meta.url)",
    "new URL('./', import.meta.url)",
    "new URL('./%231%20a:b.json', import.meta.url)",
    "'/elsewhere/a.json'",
  ])
})

test("it never writes over a file, and is refused where the program could not do the same", async () => {
  const folder = scratch({ "mine.ts": "// mine" })
  const refused = async (...args) => (await cli(["start", "--name", "no", ...args], { cwd: folder })).stderr
  expect(await refused("--record-script", "mine.ts")).toContain("exists already")
  expect(await refused("--record-script", "new.ts", "--script", "mine.ts")).toContain("what a script does")
  const large = join(await ok(["init", "--name", "no"]), "files", "large.txt")
  writeFileSync(large, "x".repeat(3 << 20))
  expect(await refused("--record-script", "new.ts")).toContain("up to 1000 files and 2 MB")
  expect([large, join(folder, "new.ts")].map((path) => existsSync(path))).toEqual([true, false])
  expect(readFileSync(join(folder, "mine.ts"), "utf8")).toBe("// mine")
})
