import type { Frame, Viewport } from "@drive/frame"
import xterm, { type Terminal } from "@xterm/headless"
import { useGraphemes } from "./graphemes.ts"
import { defaultBackground, defaultForeground, indexedColor, reportColor } from "./palette.ts"
import { readLine } from "./read-line.ts"
import { WholeUpdates } from "./whole-updates.ts"

/** xterm's public `write` parses on a later timer tick. Its core parses at once, which waits and exports rely on. */
type WithCore = Terminal & { readonly _core: { writeSync(data: Uint8Array): void } }

const cursorMode = 25

/** A terminal screen with no window. It shows only whole synchronized updates, so it may be read at any time. */
export class Emulator {
  private readonly terminal: WithCore
  private readonly updates = new WholeUpdates()
  private cursorVisible = true

  /** `reply` receives the terminal's answers to the program's queries. */
  constructor(viewport: Viewport, reply: (data: string) => void = () => {}) {
    const { cols, rows } = viewport
    const options = { cols, rows, scrollback: 0, allowProposedApi: true, logLevel: "off" } as const
    this.terminal = new xterm.Terminal(options) as WithCore
    useGraphemes(this.terminal)
    this.terminal.onData(reply)
    this.answerColorQueries(reply)
    for (const final of ["h", "l"]) {
      this.terminal.parser.registerCsiHandler({ prefix: "?", final }, (modes) => {
        if (modes.includes(cursorMode)) this.cursorVisible = final === "h"
        return false
      })
    }
  }

  get viewport(): Viewport {
    return { cols: this.terminal.cols, rows: this.terminal.rows }
  }

  /** Takes output. Returns whether any of it reached the screen. */
  write(data: Uint8Array): boolean {
    const ready = this.updates.push(data)
    if (ready.length > 0) this.terminal._core.writeSync(ready)
    return ready.length > 0
  }

  /** Shows an update that was never closed, as when the program has ended. */
  flush(): void {
    this.terminal._core.writeSync(this.updates.flush())
  }

  resize({ cols, rows }: Viewport): void {
    this.terminal.resize(cols, rows)
  }

  /** Calls `listener` with the payload of each OSC sequence of this number. */
  onOsc(number: number, listener: (payload: string) => void): void {
    this.terminal.parser.registerOscHandler(number, (payload) => {
      listener(payload)
      return true
    })
  }

  frame(): Frame {
    const { cols, rows } = this.terminal
    const buffer = this.terminal.buffer.active
    const cell = buffer.getNullCell()
    return {
      cols,
      rows,
      cursor: [Math.min(buffer.cursorX, cols - 1), buffer.cursorY],
      cursorVisible: this.cursorVisible,
      lines: Array.from({ length: rows }, (_, y) => readLine(buffer.getLine(buffer.baseY + y), cols, cell)),
    }
  }

  /** The same as `frameText(frame())`, without reading any colour. */
  text(): string {
    const { cols, rows } = this.terminal
    const buffer = this.terminal.buffer.active
    const row = (y: number): string => buffer.getLine(buffer.baseY + y)?.translateToString(true, 0, cols) ?? ""
    return Array.from({ length: rows }, (_, y) => row(y).trimEnd()).join("\n")
  }

  dispose(): void {
    this.terminal.dispose()
  }

  /** OpenCode waits a whole second at boot for these answers, and its `system` theme is built from them. */
  private answerColorQueries(reply: (data: string) => void): void {
    for (const [number, color] of [
      [10, defaultForeground],
      [11, defaultBackground],
    ] as const) {
      this.onOsc(number, (payload) => payload === "?" && reply(`\x1b]${number};${reportColor(color)}\x07`))
    }
    this.onOsc(4, (payload) => {
      for (const [, index] of payload.matchAll(/(\d+);\?/g)) {
        reply(`\x1b]4;${index};${reportColor(indexedColor(Number(index)))}\x07`)
      }
    })
  }
}
