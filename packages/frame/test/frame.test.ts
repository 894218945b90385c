import fc from "fast-check"
import { describe, expect, test } from "vitest"
import {
  findText,
  frameCells,
  frameFromCells,
  glyphShapes,
  lineCells,
  lineToAnsi,
  parseFrameFile,
  serializeFrame,
} from "../src/index.ts"

const style = { fg: [255, 255, 255, 255], bg: [0, 0, 0, 255], attributes: 0 }
const span = (text, width, more = {}) => ({ text, ...style, width, ...more })
const frameOf = (...rows) => ({ cols: 40, rows: rows.length, cursor: [0, 0], lines: rows.map((spans) => ({ spans })) })
const columns = (...spans) => lineCells({ spans }).map((cell) => cell.x)
const seeded = { seed: 1, numRuns: 300 }

describe("cells", () => {
  test("a span of mixed widths is laid out at the width it states", () => {
    expect(columns(span("a東", 3), span("京", 2, { attributes: 32 }), span("b│", 2))).toEqual([0, 1, 3, 5, 6])
    expect(columns(span(" 日本😀é end", 12))).toEqual([0, 1, 3, 5, 7, 8, 9, 10, 11])
    expect(columns(span("👩‍💻xe\u0301x", 5))).toEqual([0, 2, 3, 4])
    expect(columns(span("日e\u0301", 3))).toEqual([0, 2])
  })

  test("pictographs yield when a terminal measured them otherwise", () => {
    expect(columns(span("日😀x", 4))).toEqual([0, 2, 3])
    expect(columns(span("a⚠x", 4))).toEqual([0, 1, 3])
  })

  test("any text fills exactly the stated width", () => {
    fc.assert(
      fc.property(fc.string({ unit: "binary" }), fc.nat(30), (text, width) => {
        expect(lineCells({ spans: [span(text, width)] }).reduce((sum, cell) => sum + cell.width, 0)).toBe(width)
      }),
      seeded,
    )
  })

  test("a frame built from cells gives those cells back", () => {
    const kinds = [span("a", 1), span(" ", 1), span("東", 2), span("→", 2), span("👩‍💻", 2), span("😀", 1)]
    const cell = fc.constantFrom(...kinds, span("e\u0301", 1), span("b", 1, { attributes: 1 }))
    fc.assert(
      fc.property(fc.array(cell), (cells) => {
        expect(frameCells(frameFromCells(frameOf(), [cells]))).toMatchObject([cells])
      }),
      seeded,
    )
  })
})

test("findText gives the cells of each match", () => {
  const frame = frameOf([span("日本 (a) ", 9), span("😀(a)", 5)], [span("x(a", 3), span(")", 1, { attributes: 1 })])
  expect(findText(frame, "(a)")).toEqual([
    { x: 5, y: 0, width: 3 },
    { x: 11, y: 0, width: 3 },
    { x: 1, y: 1, width: 3 },
  ])
  expect(findText(frame, /本 \(A/iy)).toEqual([{ x: 2, y: 0, width: 5 }])
  expect(findText(frame, "")).toEqual([])
})

describe("frame files", () => {
  const frame = { ...frameOf([span('a,] // "/*', 10)], [span("東", 2)]), cursorVisible: true }
  const text = serializeFrame(frame)

  test("read back, also as editors save them", () => {
    const edited = `\ufeff// note\n${text.replace("\n]}", ", /* end */\n],}")}`.replaceAll("\n", "\r\n")
    for (const saved of [text, edited]) {
      expect(parseFrameFile(saved)).toEqual({ format: "opencode-terminal-frame-v1", ...frame })
    }
  })

  test.each([
    ['"cols":40', '"cols":4000', "cols must be a whole number from 1 to 1000, but is 4000"],
    ['"width":2', '"width":41', "lines[1].spans[0].width must be a whole number from 0 to 40"],
    ["[0,0,0,255]", '"black"', "lines[0].spans[0].bg must be a list of 4"],
    ["frame-v1", "frame-v2", "format must be"],
    ['"width":2', '"width" 2', "at line 3"],
  ])("%s as %s is refused", (right, wrong, message) => {
    expect(() => parseFrameFile(text.replace(right, wrong))).toThrow(message)
  })
})

test("ANSI text passes no control character on, and stops at the edge", () => {
  const ansi = lineToAnsi({ spans: [span("a\x1b]0;x\x07\x9b東", 10)] }, 9)
  expect(ansi.replace(/\p{Cc}\[[\d;]*[mG]/gu, "")).toBe("a\ufffd]0;x\ufffd\ufffd ")
})

test("box drawing has the arms that its name says", () => {
  const edges = (character) => {
    const sides = { up: (s) => s.y === 0, right: (s) => s.x + s.width === 10 }
    Object.assign(sides, { down: (s) => s.y + s.height === 20, left: (s) => s.x === 0 })
    return Object.keys(sides).filter((side) => glyphShapes(character).some(sides[side]))
  }
  for (const character of "┌┍┎┏╒╓╔") expect(edges(character)).toEqual(["right", "down"])
  for (const character of "┘┙┚┛╛╜╝") expect(edges(character)).toEqual(["up", "left"])
  for (const character of "├┝┞┟┠┡┢┣╞╟╠") expect(edges(character)).toEqual(["up", "right", "down"])
  for (const character of "┬┭┮┯┰┱┲┳╤╥╦") expect(edges(character)).toEqual(["right", "down", "left"])
})
