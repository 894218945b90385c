import { mkdtempSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { cellSize, defaultViewport } from "@drive/frame"
import { output, shellQuote, which } from "@drive/process"
import * as Effect from "effect/Effect"
import { scratch, timed } from "../harness.ts"

/** Prints a timeline's output at its own pace. */
const player = `const lines = require("node:fs").readFileSync(process.argv[2], "utf8").trim().split("\\n")
process.stdout.write("\\x1b[2J\\x1b[H")
for (const { data, at_ms } of lines.slice(1).map((line) => JSON.parse(line)))
  setTimeout(() => process.stdout.write(Buffer.from(data, "base64")), at_ms)
`

/** Has VHS film a timeline as a GIF of Drive's size and rate. Undefined where it is not on PATH. */
export async function filmWithVhs(
  timeline: string,
  sceneSeconds: number,
): Promise<{ readonly seconds: number; readonly fileMegabytes: number } | undefined> {
  const vhs = which("vhs")
  if (vhs === undefined) return undefined
  const home = mkdtempSync(join(scratch, "vhs-"))
  const tape = `Output scene.gif
Set Width ${defaultViewport.cols * cellSize.width}
Set Height ${defaultViewport.rows * cellSize.height}
Set Padding 0
Set FontSize 16
Set LetterSpacing 0
Set Framerate 25
Hide
Type \`${[process.execPath, "play.cjs", timeline].map(shellQuote).join(" ")}\`
Enter
Show
Sleep ${sceneSeconds}s
`
  writeFileSync(join(home, "play.cjs"), player)
  writeFileSync(join(home, "scene.tape"), tape)
  // Chromium's sandbox does not run as root.
  const env = { PATH: process.env.PATH, HOME: home, ...(process.getuid?.() === 0 && { VHS_NO_SANDBOX: "1" }) }
  const milliseconds = await timed(() => Effect.runPromise(output([vhs, "scene.tape"], { cwd: home, env })))
  return { seconds: milliseconds / 1000, fileMegabytes: statSync(join(home, "scene.gif")).size / 1e6 }
}
