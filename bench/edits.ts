// The editing flags of `render`, each on a short recording and a long one.
import { join } from "node:path"
import { drive, scratch, show, timed } from "./harness.ts"
import { writeTimeline } from "./support/timelines.ts"

const repeat = (count: number, flags: (n: number) => Array<string>): Array<string> =>
  Array.from({ length: count }, (_, n) => flags(n)).flat()

for (const seconds of [6, 60]) {
  const timeline = join(scratch, `${seconds}.jsonl`)
  writeTimeline(timeline, seconds, seconds)
  const clip = (second: number): Array<string> => ["--clip", `${second * 1000}..${second * 1000 + 100}`]
  const edits = {
    "no flags": [],
    "a window, keys, a pointer and a clock": ["--title", "Demo", "--keys", "--pointer", "--clock"],
    "a caption each second": repeat(seconds, (n) => ["--caption", `${n * 1000}=Step ${n}`]),
    "ten times the speed": ["--speed", "10"],
    "a short clip of each second": repeat(seconds, clip),
    "those clips backwards": repeat(seconds, (n) => clip(seconds - 1 - n)),
  }
  for (const [label, flags] of Object.entries(edits))
    show(
      `MP4 of ${seconds} s, ${label}`,
      await timed(() => drive("render", timeline, "-o", `${timeline}.mp4`, ...flags)),
    )
  show(`PNG of its end`, await timed(() => drive("render", timeline, "-o", `${timeline}.png`)))
}
