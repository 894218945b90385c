import { join, resolve } from "node:path"
import { drive, median, scratch, show, showRatio, sideBySide, timed } from "./harness.ts"
import { bare } from "./support/bare.ts"

const scenarios = ["--scenarios", resolve(import.meta.dirname, "../apps/catalog/scenarios/index.ts")]
const bareTurn = async (): Promise<number> => (await bare()).turn

const address = "patch-success-lifecycle/permission-prompt"
const { turn, reproduce } = await sideBySide(5, {
  turn: bareTurn,
  reproduce: () => timed(() => drive("reproduce", address, ...scenarios, "--output", join(scratch, "frame.json"))),
})
show("OpenCode alone, to its first reply (a bare turn)", turn)
show(`reproduce ${address}`, reproduce)
showRatio("bare turns", reproduce / turn, { atMost: 2.5 })

// One capture is too long to repeat, so the turns that it is held against are taken on both sides of it.
const states = (await drive("states", ...scenarios)).trim().split("\n").length
const themes = ["opencode", "dracula", "nord"].flatMap((theme) => ["--theme", theme])
const capture = await timed(() => drive("capture", ...scenarios, ...themes, "--out", join(scratch, "captures")))
const turnAfter = median([await bareTurn(), await bareTurn(), await bareTurn()])
show(`capture of a catalog of ${states} states, in three themes`, capture / 1000, "s")
showRatio("bare turns", capture / ((turn + turnAfter) / 2), { atMost: 50 })
