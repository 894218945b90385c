import { readFileSync, writeFileSync } from "node:fs"
import { frameText, parseFrameFile } from "@drive/frame"
import { expect, test } from "vitest"
import { exportRecording, exportSideBySide, renderFile } from "../src/index.ts"
import { planExport } from "../src/plan.ts"
import { inStep, shots } from "../src/shots.ts"
import { Stage } from "../src/stage.ts"
import { runSteps } from "../src/steps.ts"
import { distance, failure, run, scratch, writeTimeline } from "./support.ts"
import { blue, expectColors, exported, fill, frameAt, green, probe, red, threeColors } from "./video-support.ts"

const mark = (label) => ({ type: "mark", label })
const note = (members) => ({ type: "output", data: "", ...members })

/** The text and the sprites of each tenth of a second of a video. */
async function scenes(events, options = {}) {
  const timeline = writeTimeline(scratch()("in.jsonl"), events, { cols: 50, rows: 2 })
  const plan = await run(runSteps(() => planExport(timeline, options)))
  const stage = new Stage([{ plan }], options)
  return [...inStep([shots(plan, 10, options)])].filter(Boolean).map((all, tick) => {
    const scene = stage.scene(all, tick * 100)
    expect(scene.lines).toHaveLength(stage.viewport.rows)
    return {
      text: frameText(scene)
        .replace(/[▄▀\s]+/g, " ")
        .trim(),
      pointer: all[0].pointer,
    }
  })
}

const texts = async (...args) => (await scenes(...args)).map(({ text }) => text)

test("a video starts at the first real screen, unless a clip says otherwise", async () => {
  const boot = [
    [0, "\x1b[?1049h\x1b[2J"],
    [500, "Loading"],
    [900, "\rPrompt "],
    [1200, ""],
  ]
  expect(await texts(boot)).toEqual([...Array(4).fill("Loading"), ...Array(3).fill("Prompt")])
  const ready = boot.toSpliced(3, 0, [1000, note({ ready: true })])
  expect(await texts(ready)).toEqual(["Prompt", "Prompt"])
  expect(await texts(ready, { clips: [{ fromMs: 0 }] })).toHaveLength(12)
})

test("a clip goes from mark to mark, and its hold keeps its caption", async () => {
  const events = [
    [0, "a"],
    [200, mark("Ask")],
    [300, "b"],
    [400, mark("Answer")],
    [500, "c"],
    [600, ""],
  ]
  const clips = [{ from: "Answer" }, { from: "Ask", to: "Answer", holdMs: 100 }]
  expect(await texts(events, { clips })).toEqual(["ab ● Answer", "abc ● Answer", "a ● Ask", "ab ● Ask", "ab ● Ask"])
  await expect(texts(events, { clips: [{ from: "Asks" }] })).rejects.toThrow('no mark "Asks". It has "Ask", "Answer".')
  await expect(texts(events, { clips: [{ from: "Answer", to: "Ask" }] })).rejects.toThrow("From 400 ms on")
})

test("a caption wraps, and a clock comes only when asked for and tells the video's time", async () => {
  const caption = "A caption that is far longer than one row of this narrow terminal, 東京 and all, to its end."
  const events = [
    [0, "a"],
    [60_000, mark(`${caption}\x1b`)],
    [62_000, ""],
  ]
  const clips = [{ fromMs: 60_000 }]
  expect(new Set(await texts(events, { clips }))).toEqual(new Set([`a ● ${caption}`]))
  const timed = await texts(events, { clips, footer: { brand: "mine", clock: true } })
  expect([timed[0], timed.at(-1)].map((text) => /mine · \S+/.exec(text)[0])).toEqual(["mine · 0:00", "mine · 0:01"])
  expect(new Set(await texts(events, { clips, footer: false }))).toEqual(new Set(["a"]))
})

const clicked = [
  [0, "a"],
  [100, note({ key: "ctrl+p" })],
  [100, "b"],
  [5000, note({ pointer: { x: 2, y: 1, press: true } })],
  [5000, "c"],
  [9000, ""],
]

test("a key shows and the pointer arrives before their effect, and neither is cut as idle", async () => {
  const all = await scenes(clicked, { keys: true, pointer: true, maxIdleMs: 100 })
  const shown = [...new Set(all.map(({ text }) => text.replace(/\p{Private_Use}/gu, "")))]
  expect(shown).toEqual(["a", "a ctrl+p", "ab ctrl+p", "ab", "abc"])
  const way = all.filter(({ text, pointer }) => pointer && text === "ab").map(({ pointer }) => pointer.at[0])
  expect(way).toEqual(way.toSorted((a, b) => b - a))
  expect([new Set(way).size > 3, way.at(-1)]).toEqual([true, 25])
  expect(await texts(clicked, { maxIdleMs: 100 })).toEqual(["a", "ab", "abc"])
})

test("the pointer is drawn in the window where it clicked, and leaves no trace", async () => {
  const events = [
    [0, fill(red)],
    [100, note({ pointer: { x: 2, y: 1, press: true } })],
    [3000, ""],
  ]
  const video = await exported(events, "out.gif", { pointer: true, window: { background: "#00f" } })
  const [first, clicking, last] = await Promise.all([0, 1, 9].map((seconds) => frameAt(video, seconds)))
  expect([first.at(5, 5), first.at(78, 118), clicking.at(78, 118)]).toEqual([[0, 0, 255], red, [255, 255, 255]])
  expect(last.data.equals(first.data)).toBe(true)
})

test("two recordings side by side wait for each other at the end of each clip", async () => {
  const path = scratch()
  const pane = (title, factor) => ({
    title,
    timeline: writeTimeline(
      path(title),
      threeColors.map(([ms, text]) => [ms * factor, text]),
    ),
    clips: [{ toMs: 2500 * factor }, { fromMs: 2500 * factor }],
  })
  await run(exportSideBySide([pane("slow", 1), pane("fast", 0.2)], path("out.mp4")))
  expect(probe(path("out.mp4"))).toMatchObject({ seconds: 4, width: 600 })
  for (const [seconds, ...colors] of [
    [1, red, green],
    [2.45, green, green],
    [2.8, green, blue],
  ]) {
    const image = await frameAt(path("out.mp4"), seconds)
    expect(distance([image.at(100, 100), image.at(400, 100)], colors), `at ${seconds} s`).toBeLessThan(3)
  }
})

const theme = { fg: "#101010", bg: "#c82828", palette: Array(16).fill("#28c828").join(":") }

const v1Cast = {
  version: 1,
  width: 20,
  height: 4,
  stdout: [
    [1, "a"],
    [2, "b"],
    [1, "c"],
  ],
}

test.each([
  ["v1.json", JSON.stringify(v1Cast, null, 2)],
  ["edited.json", `// By hand\r\n${JSON.stringify(v1Cast, null, 2).replace("{\n", "{")}`],
  ["v1.cast", JSON.stringify(v1Cast)],
  [
    "v3.cast",
    '{"version":3,"term":{"cols":20,"rows":4}}\n# a comment\n[1,"o","a"]\n[2,"o","b"]\n[1,"o","c"]\n[0,"x","0"]\n',
  ],
])("the asciicast %s gives each event's time from the one before", async (name, content) => {
  const path = scratch()
  writeFileSync(path(name), content)
  await run(renderFile(path(name), path("out.txt"), { atMs: 3999 }))
  expect(readFileSync(path("out.txt"), "utf8")).toBe("ab\n\n\n\n")
})

test("an asciicast's theme and idle limit are applied, and kept", async () => {
  const path = scratch()
  const header = { version: 3, term: { cols: 20, rows: 4, theme }, idle_time_limit: 1 }
  writeFileSync(
    path("in.cast"),
    `${JSON.stringify(header)}\n[0,"o","a"]\n[30,"o","\\u001b[41m\\u001b[2J"]\n[0.5,"x","0"]\n`,
  )
  await run(exportRecording(path("in.cast"), path("out.cast")))
  expect(JSON.parse(readFileSync(path("out.cast"), "utf8").split("\n")[0])).toMatchObject({ theme, idle_time_limit: 1 })
  await run(exportRecording(path("in.cast"), path("out.mp4")))
  expect(probe(path("out.mp4")).seconds).toBe(1.5)
  await expectColors(path("out.mp4"), [0, red], [1, green])
  await run(renderFile(path("out.cast"), path("out.json"), { atMs: 0, colors: "light" }))
  expect(parseFrameFile(readFileSync(path("out.json"), "utf8")).lines[0].spans[0].bg).toEqual([255, 255, 255, 255])
  expect(await failure(renderFile(path("in.cast"), path("out.png"), { colors: { background: "red" } }))).toContain(
    'background must be like "#1a1b26", but is "red"',
  )
})
