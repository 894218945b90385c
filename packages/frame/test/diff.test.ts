import fc from "fast-check"
import { expect, test } from "vitest"
import {
  changeColors,
  differenceFrame,
  diffFrames,
  diffText,
  formatTextDiff,
  frameCells,
  frameLook,
  frameText,
  lineText,
  normalizeFrame,
} from "../src/index.ts"

const [white, grey, black, red] = [
  [255, 255, 255, 255],
  [128, 128, 128, 255],
  [0, 0, 0, 255],
  [255, 0, 0, 255],
]
const span = (text, style = {}) => ({ text, fg: white, bg: black, attributes: 0, width: text.length, ...style })

/** A frame of rows, each text or a list of spans, padded to 40 columns. */
function frame(...rows) {
  const lines = rows.map((row) => {
    const spans = typeof row === "string" ? [span(row)] : row
    return { spans: [...spans, span(" ".repeat(40 - spans.reduce((sum, { width }) => sum + width, 0)))] }
  })
  return { cols: 40, rows: rows.length, cursor: [0, 0], lines }
}

const took = { name: "duration", pattern: /(?<=took )\d+ms/, replacement: "1.0s" }

test("values of any length normalise to one frame, and what is past the gap stays put", () => {
  const row = (ms) => [
    span("日本", { width: 4 }),
    span(`took ${ms}ms · done`.padEnd(30), { fg: grey }),
    span("panel", { bg: red }),
  ]
  const expected = normalizeFrame(frame(row(10)), [took])
  expect(frameText(expected.frame)).toBe(`日本${"took 1.0s · done".padEnd(30)}panel`)
  expect(expected.normalized).toEqual([{ name: "duration", x: 9, y: 0, width: 4 }])
  fc.assert(
    fc.property(fc.nat(9_999_999), (ms) => {
      expect(normalizeFrame(frame(row(ms)), [took])).toEqual(expected)
    }),
    { seed: 1 },
  )
})

test("a right-aligned mask keeps the right edge, and only tries its rows", () => {
  const version = { name: "version", pattern: /\d+\.\d+\.\d+/, replacement: "0.0.0", align: "right", rows: [-1] }
  const { frame: result, normalized } = normalizeFrame(frame("needs 2.10.11", `left${"2.10.11 ".padStart(36)}`), [
    version,
  ])
  expect(result.lines.map(lineText)).toEqual(["needs 2.10.11".padEnd(40), `left${"0.0.0 ".padStart(36)}`])
  expect(normalized).toEqual([{ name: "version", x: 34, y: 1, width: 5 }])
})

test("a row keeps its width, whatever is matched and however full it is", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "1", " "), minLength: 40, maxLength: 40 })
  fc.assert(
    fc.property(
      text,
      fc.constantFrom("", "#", "#####"),
      fc.constantFrom("left", "right"),
      (row, replacement, align) => {
        const { frame: result } = normalizeFrame(frame(row), [{ name: "digits", pattern: /1+/, replacement, align }])
        expect(lineText(result.lines[0])).toHaveLength(40)
        expect(frameText(result)).not.toContain("1")
      },
    ),
    { seed: 1, numRuns: 1000 },
  )
})

test("the cursor moves with the text that it follows, and stays put past the gap", () => {
  const cursorAfter = (text, x) =>
    normalizeFrame({ ...frame(text), cursor: [x, 0], cursorVisible: true }, [took]).frame.cursor[0]
  for (const text of ["took 5ms", "took 50000ms"]) {
    const places = [2, text.length - 1, text.length, text.length + 1, 30]
    expect(places.map((x) => cursorAfter(text, x))).toEqual([2, 5, 9, 10, 30])
  }
})

test("a change beside a mask, or of its colour, still shows", () => {
  const diff = (a, b) => diffFrames(...[a, b].map((row) => normalizeFrame(frame(row), [took]).frame))
  expect(diff("took 5ms, done", "took 500ms, done").kinds).toEqual([])
  expect(diff("took 5ms, done", "took 500ms, gone").cells).toEqual([{ kind: "text", x: 11, y: 0, width: 1 }])
  expect(diff("took 5ms", [span("took "), span("77ms", { fg: red })]).cells).toEqual([
    { kind: "color", x: 5, y: 0, width: 4 },
  ])
})

test("only what can be seen counts, and frameLook agrees", () => {
  const base = frame("a b")
  const cases = [
    [frame([span("a"), span(" ", { fg: red, attributes: 1 }), span("b")]), []],
    [{ ...base, cursor: [2, 0] }, []],
    [frame([span("a b", { fg: black, bg: white, attributes: 32 })]), []],
    [frame([span("a"), span(" ", { attributes: 8 }), span("b")]), ["color"]],
    [frame([span("a", { attributes: 1 }), span(" c")]), ["text", "color"]],
    [{ ...base, cursorVisible: true }, ["cursor"]],
    [frame("a b", ""), ["size", "text"]],
  ]
  for (const [other, kinds] of cases) {
    expect(diffFrames(base, other).kinds).toEqual(kinds)
    expect(frameLook(base) === frameLook(other)).toBe(kinds.length === 0)
  }
})

test("the difference picture marks changed cells, and strikes out what is gone", () => {
  const [row] = frameCells(differenceFrame(frame("abc"), frame([span("a"), span("b", { fg: red })])))
  expect(row.slice(1, 3)).toMatchObject([
    { text: "b", bg: changeColors.color, attributes: 0 },
    { text: "c", bg: changeColors.text, attributes: 128 },
  ])
  expect(row[0].bg).toEqual(row[3].bg)
})

test("a text diff follows moved lines", () => {
  expect(formatTextDiff(diffText("a\nb\nc\nd\ne", "new\na\nb\nc\nd"))).toBe(
    "@@ row 1 @@\n+ new\n  a\n@@ row 5 @@\n  d\n- e",
  )
  expect(formatTextDiff(diffText("a", "a"))).toBe("")
})
