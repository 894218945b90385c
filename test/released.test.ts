// Opens what the first release stored. The companions' own tests open their formats.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { diffFrames, parseFrameFile, parseScreen, serializeFrame, serializeScreen } from "@drive/frame"
import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import { readSets } from "../src/capture.ts"
import { cli, ok, send, start, waitFor } from "./support/cli.ts"
import { scratch } from "./support/files.ts"
import { eventually } from "./support/processes.ts"
import { serve, useChromium } from "./support/site.ts"

const sample = (name) => join(import.meta.dirname, "../fixtures/released/drive", name)
const read = (name) => readFileSync(sample(name), "utf8")
const json = (path) => JSON.parse(readFileSync(path, "utf8"))

/** A sample folder that a command may write into. */
function copyOf(name) {
  const folder = scratch()
  cpSync(sample(name), folder, { recursive: true })
  return folder
}

const open = useChromium()

test("a frame file and a screen snapshot lose nothing, and agree on the same screen", () => {
  expect(JSON.parse(serializeFrame(parseFrameFile(read("frame.json"))))).toEqual(json(sample("frame.json")))
  const screen = parseScreen(read("reply.screen.txt"))
  expect(serializeScreen(screen)).toBe(read("reply.screen.txt"))
  expect(diffFrames(screen, parseFrameFile(read("captures/2.2.5--opencode/reply/done.frame.json"))).kinds).toEqual([])
})

test("a timeline plays to the same screen, and keeps its marks and its resize", async () => {
  const [frame, cast] = ["end.json", "all.cast"].map((name) => join(scratch(), name))
  await Promise.all([frame, cast].map((output) => ok(["render", sample("timeline.jsonl"), "-o", output])))
  expect(json(frame)).toMatchObject(json(sample("timeline-end.frame.json")))
  expect(readFileSync(cast, "utf8")).toMatch(/"m", ?"prompt"[^]*"r", ?"64x18"[^]*"m", ?"permission"/)
})

test("sets keep every member, and their diff says all that it said", async () => {
  const [out, report] = [copyOf("captures"), scratch()]
  const sets = await Effect.runPromise(readSets(out))
  expect(sets).toHaveLength(2)
  for (const set of sets) expect(set).toMatchObject(json(sample(`captures/${set.id}/manifest.json`)))
  const { code, stdout } = await cli([
    "diff",
    "2.2.5--opencode",
    "2.2.5--nord",
    "--out",
    out,
    "--report",
    report,
    "--json",
  ])
  const earlier = read("diff.json").replaceAll("/tmp/sample/out/captures", out).replaceAll("/tmp/sample/report", report)
  expect(code).toBe(1)
  expect(JSON.parse(stdout)).toMatchObject(JSON.parse(earlier))
})

test("a site is built again in its place, with all of its data", async () => {
  const site = copyOf("site")
  await ok(["site", "--out", copyOf("captures"), "--build", site])
  const files = readdirSync(sample("site"), { recursive: true }).filter((file) => file.endsWith(".json"))
  expect(files).toHaveLength(7)
  for (const file of files) expect(json(join(site, file)), file).toMatchObject(json(sample(`site/${file}`)))
})

test("a browser's notes are on their cells", async () => {
  const view = "#/compare/reply/done?before=2.2.5--opencode&after=2.2.5--nord"
  const page = await open(await serve(copyOf("captures")), view)
  await page.evaluate((entries) => void Object.assign(localStorage, entries), json(sample("local-storage.json")))
  await page.reload()
  await eventually(() => page.locator("textarea").inputValue()).toBe("Roses lost their colour.\n東京 is fine.")
  expect(await page.locator(".notes").textContent()).toContain("after, row 5, column 8")
})

test("an instance starts in the artifacts of its record, and its semantic snapshot has the same nodes", async () => {
  const home = process.env.OPENCODE_DRIVE_HOME
  const record = read("instance.json").replace("/tmp/sample/home", home)
  const { artifacts } = JSON.parse(record)
  for (const folder of ["files", "logs", ".config/opencode", ".drive", ".tmp"])
    mkdirSync(join(artifacts, folder), { recursive: true, mode: 0o700 })
  mkdirSync(join(home, "instances"), { mode: 0o700 })
  writeFileSync(join(home, "instances/sample.json"), record)
  const permissions = [{ action: "shell", resource: "*", effect: "ask" }]
  writeFileSync(join(artifacts, "files/opencode.json"), JSON.stringify({ permissions }))
  expect(await start("sample")).toMatchObject({ artifacts })

  const call = { type: "toolCall", name: "shell", input: { command: "true" } }
  const steps = [
    ["llm.queue", { outputs: [call] }],
    ["ui.submit", { text: "Build" }],
    waitFor("Allow once"),
    "ui.snapshot",
  ]
  const { format, nodes } = json(sample("ui-snapshot.json"))
  expect((await send("sample", ...steps)).at(-1)).toMatchObject({
    format,
    nodes: nodes.map((node) => ({ ...node, instance: expect.any(String), element: expect.any(Number) })),
  })
})
