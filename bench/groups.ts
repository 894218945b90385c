// Explaining changed screens and grouping them by cause, as `diff`, `review` and the site all do.
import { defaultViewport, explainFrames, type Frame, type Viewport } from "@drive/frame"
import { Emulator } from "@drive/terminal"
import { analyze } from "../packages/capture/src/groups.ts"
import { show, showRatio } from "./harness.ts"
import { hugeViewport, tinted } from "./support/sets.ts"

/** A full screen, in which each row has a label, a path and a count. */
function screen(viewport: Viewport, label: (row: number) => string, firstRow = 0): Frame {
  const emulator = new Emulator(viewport)
  const row = (y: number): string => `\x1b[33m${label(y)}  \x1b[37msrc/file-${y}.ts  \x1b[90m${y} lines  `
  const rows = Array.from({ length: viewport.rows }, (_, y) => row(y + firstRow).repeat(viewport.cols / 50))
  emulator.write(Buffer.from(rows.join("\r\n")))
  return emulator.frame()
}

const changes: Readonly<Record<string, (size: Viewport, state: number) => Frame>> = {
  "one colour": (size, state) =>
    tinted(
      screen(size, () => `Read ${state}`),
      99,
    ),
  "a row inserted": (size, state) => screen(size, () => `Read ${state}`, 1),
  "every label reworded in its own way": (size, state) => screen(size, (y) => `Open ${state}.${y}`),
}

for (const [name, change] of Object.entries(changes)) {
  const time = (size: Viewport, count: number): number => {
    const pairs = Array.from({ length: count }, (_, n) => [screen(size, () => `Read ${n}`), change(size, n)] as const)
    const started = performance.now()
    analyze(pairs.map(([before, after], n) => ({ address: `flow/${n}`, ...explainFrames(before, after) })))
    const ms = performance.now() - started
    show(`${name}: ${count} states of ${size.cols}x${size.rows}`, ms)
    return ms / count / size.cols / size.rows
  }
  const usual = time(defaultViewport, 100)
  showRatio("for each cell", time(defaultViewport, 1000) / usual)
  showRatio("for each cell", time(hugeViewport, 10) / usual)
}
