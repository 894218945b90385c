import { cellSize, rect, type Shape, type Stroke } from "./shape.ts"

/** The arms of U+2500 to U+257F, as up, right, down, left: 0 none, 1 light, 2 heavy, 3 double. */
const armTable = `
0101 0202 1010 2020 0101 0202 1010 2020 0101 0202 1010 2020 0110 0210 0120 0220
0011 0012 0021 0022 1100 1200 2100 2200 1001 1002 2001 2002 1110 1210 2110 1120
2120 2210 1220 2220 1011 1012 2011 1021 2021 2012 1022 2022 0111 0112 0211 0212
0121 0122 0221 0222 1101 1102 1201 1202 2101 2102 2201 2202 1111 1112 1211 1212
2111 1121 2121 2112 2211 1122 1221 2212 1222 2122 2221 2222 0101 0202 1010 2020
0303 3030 0310 0130 0330 0013 0031 0033 1300 3100 3300 1003 3001 3003 1310 3130
3330 1013 3031 3033 0313 0131 0333 1303 3101 3303 1313 3131 3333 0110 0011 1001
1100 0000 0000 0000 0001 1000 0100 0010 0002 2000 0200 0020 0201 1020 0102 2010`

const double = 3
const { width, height } = cellSize

/** The pixel column and row of a light line. A heavy one adds the next; a double one lies on both sides. */
const midX = 4
const midY = 9

/** Positions are [along, across], counted from the light line. */
type Axis = (from: number, to: number, low: number, high: number) => Shape

const horizontal: Axis = (from, to, low, high) =>
  rect(Math.max(midX + from, 0), midY + low, Math.min(midX + to, width), midY + high)
const vertical: Axis = (from, to, low, high) =>
  rect(midX + low, Math.max(midY + from, 0), midX + high, Math.min(midY + to, height))

/** One arm, from the cell's edge to where it meets the two arms at right angles to it. */
function arm(axis: Axis, forward: boolean, weight: number, opposite: number, low: number, high: number): Array<Shape> {
  const bar = (start: number, end: number, across: number, thickness: number): Shape =>
    forward ? axis(start, Infinity, across, across + thickness) : axis(-Infinity, end, across, across + thickness)
  const rail = (across: number, near: number, far: number): Shape =>
    near === double ? bar(1, 0, across, 1) : far === double ? bar(-1, 2, across, 1) : bar(0, 1, across, 1)
  if (weight === 0) return []
  if (weight === double) return [rail(-1, low, high), rail(1, high, low)]
  if (low === double && high === double && opposite === 0) return [bar(1, 0, 0, weight)]
  const crossing = Math.max(low, high, 1)
  return [crossing === double ? bar(-1, 2, 0, weight) : bar(0, crossing, 0, weight)]
}

function dashes(count: number, across: number, down: number): Array<Shape> {
  const [axis, length, mid] = across > 0 ? [horizontal, width, midX] : [vertical, height, midY]
  const edge = (index: number): number => Math.round((index * length) / count) - mid
  const gap = Math.ceil(length / count / 4)
  return Array.from({ length: count }, (_, index) => axis(edge(index), edge(index + 1) - gap, 0, across + down))
}

/** A quarter circle between a horizontal arm and a vertical one. Each direction is 1 or -1. */
function roundCorner(towardX: number, towardY: number): Stroke {
  const radius = 4.5
  const steps = 8
  const [x, y] = [midX + 0.5, midY + 0.5]
  const curve = Array.from({ length: steps + 1 }, (_, step) => {
    const angle = (step / steps) * (Math.PI / 2)
    return [x + towardX * radius * (1 - Math.sin(angle)), y + towardY * radius * (1 - Math.cos(angle))] as const
  })
  return { kind: "stroke", width: 1, points: [[x + towardX * width, y], ...curve, [x, y + towardY * height]] }
}

const diagonal = (top: number): Stroke => ({
  kind: "stroke",
  width: 1,
  points: [
    [top, 0],
    [width - top, height],
  ],
})

/** The shapes of a character from U+2500 to U+257F. */
export function boxShapes(code: number): Array<Shape> {
  const at = 1 + (code - 0x2500) * 5
  const [up = 0, right = 0, down = 0, left = 0] = Array.from(armTable.slice(at, at + 4), Number)
  if (code >= 0x2504 && code <= 0x250b) return dashes(code < 0x2508 ? 3 : 4, right, down)
  if (code >= 0x254c && code <= 0x254f) return dashes(2, right, down)
  if (code >= 0x256d && code <= 0x2570) return [roundCorner(right - left, down - up)]
  if (code === 0x2571) return [diagonal(width)]
  if (code === 0x2572) return [diagonal(0)]
  if (code === 0x2573) return [diagonal(width), diagonal(0)]
  return [
    ...arm(vertical, false, up, down, left, right),
    ...arm(vertical, true, down, up, left, right),
    ...arm(horizontal, false, left, right, up, down),
    ...arm(horizontal, true, right, left, up, down),
  ]
}
