import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { changeColors, diffFrames, parseScreen, serializeScreen } from "@drive/frame"
import { Emulator } from "@drive/terminal"
import sharp from "sharp"
import { expect, test } from "vitest"
import { ok } from "../../../test/support/cli.ts"
import { exec, root, typeCheck, vitestProject } from "../../../test/support/user-project.ts"
import { severalBoots } from "../../../test/support/processes.ts"

test("the plugin example type-checks, and passes against its committed snapshot", async () => {
  const folder = vitestProject()
  cpSync(join(root, "examples/plugin"), folder, { recursive: true })
  const onV1 = `import "./word-count.test.js"
import type { OpenCodeDriver } from "opencode-drive"
import { driveTest, test } from "opencode-drive/vitest"
driveTest({ opencode: { generation: 1 } })("v1", ({ driver }) => driver.opencode.session.create({ body: {} }))
test("types", async ({ driver, run }) => {
  const queued: Promise<void> = driver.llm.queue()
  const plain: OpenCodeDriver.Driver = driver
  const command: string = (await (await driver.tools.control("shell")).take()).input.command
  const text: string = await (await driver.tuis.launch("second")).ui.text()
  const id: string = (await driver.opencode.session.create({})).id
  const both: Array<string> = [await run(async () => driver.ui.text()), await run(function* () { return yield* driver.ui.text() })]
})`
  writeFileSync(join(folder, "types.ts"), onV1)
  expect(await typeCheck(folder, "types.ts")).toEqual({ code: 0, printed: "" })
  const { code, printed } = await exec(folder, "vitest", ["run"], { CI: "true" })
  expect(code, printed).toBe(0)
  expect(printed).toContain("3 passed")
})

const suite = `import { Llm } from "opencode-drive"
import { expect, test } from "opencode-drive/vitest"
test("screens", async ({ driver, run }) => {
  await run(driver.ui.type("At " + String(process.pid).padStart(7, "0") + " 日本 😀"))
  const masks = [{ name: "pid", pattern: /(?<=At )\\d+/, replacement: "1" }]
  for (const name of ["windows", "broken", "missing", "color"]) await expect.soft(driver).toMatchScreen(name, { masks })
  await run(driver.ui.type(process.env.WORDS))
  await expect.soft(driver.ui).toMatchScreen("text", { masks })
  await expect(expect(driver.ui).toMatchScreen("color")).rejects.toThrow('"screens" has shown another screen')
  await expect(expect(driver.ui).toMatchScreen("../out")).rejects.toThrow("cannot name a screen")
})
if (process.env.CI) test("unused", ({ driver, run }) => run(driver.llm.queue(Llm.text("Left over"))))`

test(
  "toMatchScreen writes a snapshot, explains each kind of mismatch, and honours --update",
  severalBoots,
  async () => {
    const folder = vitestProject({ "a.test.ts": suite, "__screens__/a.test.ts/old.screen.txt": "" })
    const screens = join(folder, "__screens__/a.test.ts")
    const file = (name) => join(screens, `${name}.screen.txt`)
    const edit = (name, change) => writeFileSync(file(name), change(readFileSync(file(name), "utf8")))

    const first = await exec(folder, "vitest", ["run"], { WORDS: " and before" })
    expect(first.code, first.printed).toBe(0)
    expect(first.printed).toContain("5 written")
    expect(first.printed).toMatch(/1 obsolete[^]*old\.screen\.txt/)
    const before = readFileSync(file("text"), "utf8")
    expect(before).toMatch(/^\|.* At 1 日本 😀 and before$/m)

    edit("windows", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`)
    edit("broken", () => "<<<<<<< HEAD")
    edit("color", (text) => text.replace(/^(s1 #\w+ on )#\w+/m, "$1#123456"))
    rmSync(file("missing"))
    const { code, printed } = await exec(folder, "vitest", ["run"], { WORDS: " and after", CI: "true" })
    expect(code).toBe(1)
    expect(printed).toMatch(/^- .*and before\n\+ .*and after$/m)
    expect(printed).toContain("color.screen.txt in color.")
    expect(printed).toContain("broken.screen.txt is not a screen.")
    expect(printed).toContain(`There is no snapshot ${file("missing")}`)
    expect(printed).not.toContain("windows.screen.txt")
    expect(printed).toMatch(/never used:\s+.*Left over/)
    expect(existsSync(join(/the failed run: (.*)/.exec(printed)[1], "main.png"))).toBe(true)
    expect([readFileSync(file("text"), "utf8"), existsSync(file("missing"))]).toEqual([before, false])
    expect(printed).toContain(`The difference: ${screens}/text.diff.png`)
    const pixels = await sharp(join(screens, "text.diff.png")).removeAlpha().raw().toBuffer()
    expect(pixels.includes(Buffer.from(changeColors.text.slice(0, 3)))).toBe(true)

    expect(printed).toContain(`Report: ${screens}/_report/index.html`)
    expect(readFileSync(join(screens, "_report/summary.md"), "utf8")).toMatch(/2 changed[^]*screens\/text/)
    await ok(["render", file("text"), "-o", join(folder, "text.txt")])
    expect(readFileSync(join(folder, "text.txt"), "utf8")).toContain("日本 😀 and before")

    const updated = await exec(folder, "vitest", ["run", "--update"], { WORDS: " and after" })
    expect(updated.code, updated.printed).toBe(0)
    expect(updated.printed).toMatch(/1 removed[^]*old\.screen\.txt/)
    expect(readFileSync(file("text"), "utf8")).toContain("and after")
    expect(readdirSync(screens).map((name) => name.replace(/^\w+/, ""))).toEqual(Array(5).fill(".screen.txt"))
  },
)

const accidents = `import { Effect } from "effect"
import { driveTest, expect } from "opencode-drive/vitest"
const test = driveTest({ timeout: 60_000, holdTimers: true })
const soon = { timeout: 20 }
test("awaited", async ({ driver: { ui, opencode, server }, run }) => {
  const never = ui.press("ctrl+c")
  await run(async () => ui.type("Saved"))
  await run(function* () { yield* Effect.all([ui.text(), ui.settle(), ui.type(" it")]) })
  await expect(ui).toContainText(/Saved it/)
  await expect(ui).not.toContainText("Lost")
  await expect(ui).toHaveColor("Saved it", { fg: "#EEEEEE" })
  await expect(ui).not.toHaveColor("Saved it", { fg: "#ff0000" })
  await expect.soft(ui).toHaveColor("Saved it", { fg: "#ff0000" }, soon)
  await expect.soft(ui).not.toContainText("Saved", soon)
  await expect(ui.click("No such button", soon)).rejects.toThrow("never on screen")
  await server.kill()
  await expect(opencode.server.info()).rejects.toThrow(/^opencode.server.info failed: .*(fetch failed|Transport)/)
  await ui.waitFor("Saved them", soon)
})
test("dropped", async ({ driver: { ui }, run }) => {
  await run(function* () {
    ui.submit("Hello")
  })
})
test("unawaited", ({ driver: { ui } }) => {
  expect(ui).toContainText("text that is nowhere")
})`

test("no test passes by accident, and each failure has its line", severalBoots, async () => {
  const { printed } = await exec(vitestProject({ "a.test.ts": accidents }), "vitest", ["run"])
  expect(printed).toContain("3 failed (3)")
  expect(printed).toContain("to have the colours { fg: '#ff0000' }. It shows in #eeeeee on #")
  expect(printed).toContain('Waited 20 ms for "Saved" to go.')
  expect(printed).toMatch(/UiWaitTimeoutError: .*"Saved them". The nearest text is "Saved it[^]*❯ a.test.ts:18:/)
  expect(printed).toMatch(/ui\.submit at a\.test\.ts:22:\d+ was never run/)
  expect(printed).toContain("The test ended before its toContainText did.")
  expect(printed).not.toMatch(/\[object Object\]|Unhandled/)
  expect(printed.match(/^Trace: .*trace\.html/gm)).toHaveLength(3)
})

test("a screen file keeps wide characters, styles, the cursor, and rows that look like its own syntax", () => {
  const screen = new Emulator({ cols: 30, rows: 5 }, () => {})
  screen.write(
    Buffer.from(
      "a東京\x1b[1;4;31mb│👩‍💻e\u0301x\x1b[0m\r\n\x1b[7;44m  \x1b[0m\u00a0\u3000\r\nrow 1 s1:3\r\n|s1 #000 on #fff",
    ),
  )
  screen.flush()
  const frame = screen.frame()
  const text = serializeScreen(frame)
  expect(text).toContain("|a東京b│👩‍💻e\u0301x\n")
  expect(diffFrames(parseScreen(text), frame).kinds).toEqual([])
  expect(diffFrames(parseScreen(text.replace("東", "西")), frame).kinds).toEqual(["text"])
  expect(() => parseScreen(text.replace("|row 1 s1:3\n", ""))).toThrow("4 rows of text")
})
