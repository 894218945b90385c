import { statSync } from "node:fs"
import { join } from "node:path"
import { cellSize, defaultViewport, type Frame, hexColor } from "@drive/frame"
import { output } from "@drive/process"
import { exportRecording, renderPng, requireFfmpeg } from "@drive/render"
import { assetPath } from "../packages/render/src/assets.ts"
import { Emulator } from "@drive/terminal"
import * as Effect from "effect/Effect"
import { scratch, show, showRatio, sideBySide } from "./harness.ts"
import { peakMegabytes } from "./support/memory.ts"
import { streamedText, writeTimeline } from "./support/timelines.ts"
import { filmWithVhs } from "./support/vhs.ts"

interface Export {
  readonly seconds: number
  readonly megabytes: number
  readonly fileMegabytes: number
}

/** Runs in a process of its own, so that each export starts cold and has its own peak. */
async function measureExport(timeline: string, video: string): Promise<Export> {
  let megabytes = 0
  const sampler = setInterval(() => (megabytes = Math.max(megabytes, peakMegabytes(String(process.pid)))), 100)
  const started = performance.now()
  await Effect.runPromise(exportRecording(timeline, video))
  clearInterval(sampler)
  return { seconds: (performance.now() - started) / 1000, megabytes, fileMegabytes: statSync(video).size / 1e6 }
}

/** Screens with no text in common, so that the painter can reuse none of the last picture's. */
function distinctFrames(updates: number): Array<Frame> {
  const emulator = new Emulator(defaultViewport)
  const text = streamedText()
  return Array.from({ length: 30 }, () => {
    emulator.write(Buffer.from("\x1b[2J\x1b[H"))
    for (let update = 0; update < updates; update++) emulator.write(Buffer.from(text.next().value))
    return emulator.frame()
  })
}

/** The plain way: a rectangle and a `fillText` for each span, then the canvas's own encoder. */
async function canvasPainter(): Promise<(frame: Frame) => Promise<Buffer>> {
  const { createCanvas, GlobalFonts } = await import("@napi-rs/canvas")
  GlobalFonts.registerFromPath(assetPath("fonts/commit-mono-latin-400-normal.woff2"), "plain")
  return ({ cols, rows, lines }) => {
    const context = createCanvas(cols * cellSize.width, rows * cellSize.height).getContext("2d")
    context.font = "16px plain"
    for (const [row, { spans }] of lines.entries()) {
      let x = 0
      for (const { text, fg, bg, width } of spans) {
        context.fillStyle = hexColor(bg)
        context.fillRect(x, row * cellSize.height, width * cellSize.width, cellSize.height)
        context.fillStyle = hexColor(fg)
        context.fillText(text, x, row * cellSize.height + 15)
        x += width * cellSize.width
      }
    }
    return context.canvas.encode("png")
  }
}

async function cpuMsEach(frames: ReadonlyArray<Frame>, draw: (frame: Frame) => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage()
  for (const frame of frames) await draw(frame)
  const { user, system } = process.cpuUsage(before)
  return (user + system) / 1000 / frames.length
}

async function benchStills(): Promise<void> {
  const plain = await canvasPainter()
  for (const [name, updates] of Object.entries({ "half a screen": 120, "a full screen": 240 })) {
    const frames = distinctFrames(updates)
    const { ours, canvas } = await sideBySide(3, {
      ours: () => cpuMsEach(frames, (frame) => Effect.runPromise(renderPng(frame))),
      canvas: () => cpuMsEach(frames, plain),
    })
    show(`PNG of ${name}, CPU`, ours, "ms", { atMost: 8 })
    showRatio("of plain canvas text", ours / canvas, { atMost: 0.33 })
  }
}

async function benchVideo(): Promise<void> {
  const run = async (activeSeconds: number, seconds: number, extension = "mp4"): Promise<Export> => {
    const timeline = join(scratch, `${seconds}.jsonl`)
    writeTimeline(timeline, activeSeconds, seconds)
    const self = [
      process.execPath,
      ...process.execArgv,
      import.meta.filename,
      "--export",
      timeline,
      `${timeline}.${extension}`,
    ] as const
    return JSON.parse(await Effect.runPromise(output(self))) as Export
  }
  const short = await run(30, 30)
  show("MP4 of 30 s of streaming", short.seconds, "s", { atMost: 1.2 })
  show("its peak memory, with ffmpeg", short.megabytes, "MB", { atMost: 250 })
  const gif = await run(30, 30, "gif")
  show("GIF of the same", gif.seconds, "s")
  show("its size", gif.fileMegabytes, "MB")
  const vhs = await filmWithVhs(join(scratch, "30.jsonl"), 30)
  if (vhs !== undefined) {
    // VHS films a scene as it plays, so those 30 s are left out.
    showRatio(
      `faster than VHS after its scene (${vhs.seconds.toFixed(1)} s in all)`,
      (vhs.seconds - 30) / gif.seconds,
      { atLeast: 5 },
    )
    showRatio(`of its size (${vhs.fileMegabytes.toFixed(1)} MB)`, gif.fileMegabytes / vhs.fileMegabytes, { atMost: 1 })
  }
  const long = await run(300, 300)
  show("MP4 of 300 s", long.seconds, "s")
  showRatio("of 30 s", long.seconds / short.seconds, { atMost: 11 })
  showRatio("of its peak memory", long.megabytes / short.megabytes)
  show("MP4 of an idle hour", (await run(1, 3600)).seconds, "s")
}

if (process.argv[2] === "--export") {
  console.log(JSON.stringify(await measureExport(process.argv[3] ?? "", process.argv[4] ?? "")))
} else {
  await Effect.runPromise(requireFfmpeg)
  await benchStills()
  await benchVideo()
}
