import { spawnSync } from "node:child_process"
import { join } from "node:path"
import { readSet } from "@drive/capture"
import type { Frame } from "@drive/frame"
import { pinnedVersion } from "@drive/opencode"
import * as Effect from "effect/Effect"
import { drive, driveBin, median, scratch, show, showRatio, sideBySide, timed } from "./harness.ts"
import { bare } from "./support/bare.ts"
import { hugeViewport, tiled, tinted, writeAltered } from "./support/sets.ts"

const bareTurn = async (): Promise<number> => (await bare()).turn

const address = "patch-success-lifecycle/permission-prompt"
const { turn, reproduce } = await sideBySide(5, {
  turn: bareTurn,
  reproduce: () => timed(() => drive("reproduce", address, "--output", join(scratch, "frame.json"))),
})
show("OpenCode alone, to its first reply (a bare turn)", turn)
show(`reproduce ${address}`, reproduce)
showRatio("bare turns", reproduce / turn, { atMost: 2.5 })

// One capture is too long to repeat, so the turns that it is held against are taken on both sides of it.
const out = join(scratch, "captures")
const captureOf = (flows: ReadonlyArray<string>, themes: ReadonlyArray<string>, into: string): Promise<number> =>
  timed(() =>
    drive("capture", ...flows.map((id) => `--flow=${id}`), ...themes.map((name) => `--theme=${name}`), "--out", into),
  )
const written = [...new Set((await drive("states")).match(/^[^/\n]+/gm))].filter((id) => id !== "commands")
const inOne = await captureOf(written, ["opencode"], out)
const inThree = await captureOf(written, ["opencode", "dracula", "nord"], out)
const ofCommands = await captureOf(["commands"], ["opencode"], join(scratch, "commands"))
const turnAround = (turn + median([await bareTurn(), await bareTurn(), await bareTurn()])) / 2
const setIn = (folder: string) => Effect.runPromise(readSet(join(folder, `${pinnedVersion}--opencode`)))
const [real, commands] = [await setIn(out), await setIn(join(scratch, "commands"))]
const [states = 0, found = 0] = [real, commands].map((set) => set.flows.flatMap((flow) => flow.states).length)
show(`capture of the ${states} states of the written flows, in one theme`, inOne / 1000, "s")
showRatio("bare turns", inOne / turnAround, { atMost: 18 })
show("The same in three themes", inThree / 1000, "s")
showRatio("bare turns", inThree / turnAround, { atMost: 30 })
show(`capture of the ${found} states that the flow commands finds`, ofCommands / 1000, "s")
showRatio("the time for each state", ofCommands / found / (inOne / states), { atMost: 1 })

/** The milliseconds for each state of a diff in which all of them changed, with its pictures and the start of Node. */
function diffEach(label: string, count: number, before: string, after: string): number {
  const started = performance.now()
  const { stdout } = spawnSync(process.execPath, [driveBin, "diff", before, after, "--out", out], { encoding: "utf8" })
  const ms = performance.now() - started
  if (!stdout.includes(`\n${count} changed`)) throw new Error(`The diff said: ${stdout}`)
  show(`diff of ${count} states ${label}, all changed`, ms)
  return ms / count
}

const home = { ...real, flows: real.flows.slice(0, 1) }
const few = home.flows[0]?.states.length ?? 0
const huge = (frame: Frame): Frame => tiled(frame, hugeViewport)
await writeAltered(home, out, "3.0.0", (frame) => tinted(frame, 99))
await writeAltered(home, out, "4.0.0", huge)
await writeAltered(home, out, "4.0.1", (frame) => tinted(huge(frame), 99))
const small = diffEach("of 118x34", few, real.id, "3.0.0")
showRatio("for each state", diffEach("in two themes", states, real.id, `${real.source}--nord`) / small, { atMost: 1 })
showRatio("for 12 times the cells", diffEach("of 400x120", few, "4.0.0", "4.0.1") / small, { atMost: 12 })
