// Drive and Bombadil on a plugin with ten planted bugs, for five minutes each. EXPLORE_SECONDS shortens that,
// EXPLORE_SEED picks Drive's seed, and EXPLORE_ONLY=drive or =bombadil runs one of them.
import { readFileSync } from "node:fs"
import { availableParallelism } from "node:os"
import { join, resolve } from "node:path"
import { runExploration } from "@drive/explore"
import { findProgram } from "@drive/opencode"
import * as Effect from "effect/Effect"
import * as samples from "../packages/explore/src/samples.ts"
import { scratch, show, showRatio } from "./harness.ts"
import { runBombadil } from "./support/bombadil.ts"

const plugin = resolve(import.meta.dirname, "../fixtures/planted-bugs")
const seconds = Number(process.env.EXPLORE_SECONDS ?? 300)
const only = process.env.EXPLORE_ONLY

/** Each bug by its name in the plugin's log: how it is told, and the fewest steps that show it. */
const planted: Readonly<Record<string, readonly [told: RegExp, least: number]>> = {
  cursor: [/Selected: undefined/, 4],
  meter: [/Meter NaN/, 2],
  object: [/Failed: \[object/, 1],
  quote: [/crashed in/, 2],
  exit: [/code 70|^exitsWell/, 3],
  loop: [/TUI no longer answers/, 3],
  trap: [/"Tour, page 2" stays open/, 3],
  resend: [/more than it was sent/, 2],
  tidy: [/is lost/, 2],
  stale: [/redraw changes.*ding/, 3],
}

const wordsIn = (text: string): Array<string> => text.match(/\b[A-Z]?[a-z]{3,}\b/g) ?? []

const { command } = await Effect.runPromise(findProgram({}))
const ownWords = new Set([command[0], join(plugin, "tui.jsx")].flatMap((file) => wordsIn(readFileSync(file, "latin1"))))
for (const word of wordsIn(JSON.stringify([samples, samples.replies("")]).replaceAll("\\n", " "))) ownWords.delete(word)

/**
 * Screens differ when they have different words of OpenCode's or the plugin's. What was typed, or said by the model,
 * does not count: with it, each further letter in the prompt would be a new screen.
 */
function showScreens(screens: ReadonlyArray<string>): number {
  const distinct = new Set(
    screens.map((screen) => [...new Set(wordsIn(screen).filter((word) => ownWords.has(word)))].toSorted().join()),
  )
  show("steps", screens.length, "")
  show("distinct screens", distinct.size, "")
  show("  counting any difference in their text", new Set(screens).size, "")
  show("  distinct words of OpenCode's on them", new Set([...distinct].flatMap((words) => words.split(","))).size, "")
  return distinct.size
}

async function drive(): Promise<{ readonly bugs: number; readonly screens: number }> {
  console.log(" Drive")
  const screens: Array<string> = []
  const options = { seed: Number(process.env.EXPLORE_SEED ?? 1), time: `${seconds}s`, out: join(scratch, "findings") }
  const { findings, replays, unconfirmed } = await Effect.runPromise(
    runExploration(
      { plugins: [plugin] },
      {
        ...options,
        onFinding: ({ seconds: at, steps, message }) => console.log(`  ${at} s, ${steps.length} steps: ${message}`),
        onStep: ({ screen }) => screens.push(screen),
      },
    ),
  )
  const inTime = findings.filter((finding) => finding.seconds <= seconds)
  const found = Object.entries(planted).flatMap(([name, [told, least]]) => {
    const own = inTime.filter(({ message }) => told.test(message)).toSorted((a, b) => a.steps.length - b.steps.length)
    const [best] = own
    if (best === undefined) console.log(`  ${name}: not found`)
    else
      show(`${name}: written after ${best.seconds} s, in ${own.length} of the findings`, best.steps.length, "steps", {
        atMost: least + 2,
      })
    return best ?? []
  })
  for (const { message } of findings)
    if (!Object.values(planted).some(([told]) => told.test(message))) console.log(`  not planted: ${message}`)
  for (const { message } of unconfirmed) console.log(`  not confirmed: ${message}`)
  show("planted bugs found, shrunk and written in time", found.length, "", { atLeast: 9 })
  show("replays", replays, "")
  return { bugs: found.length, screens: showScreens(screens) }
}

async function bombadil(): Promise<{ readonly bugs: number; readonly screens: number }> {
  console.log(" Bombadil")
  const { screens, setOff, violations } = await runBombadil(plugin, seconds, availableParallelism())
  const found = Object.entries(planted).flatMap(([name, [told]]) =>
    [...violations].some((each) => told.test(each)) ? name : [],
  )
  show(`planted bugs found: ${found.join(", ")}`, found.length, "")
  show(`  set off, seen or not: ${[...setOff].join(", ")}`, setOff.size, "")
  return { bugs: found.length, screens: showScreens(screens) }
}

const ours = only === "bombadil" ? undefined : await drive()
const theirs = only === "drive" ? undefined : await bombadil()
if (ours !== undefined && theirs !== undefined) {
  showRatio("Drive's bugs to Bombadil's", ours.bugs / theirs.bugs, { atLeast: 2 })
  showRatio("Drive's distinct screens to Bombadil's", ours.screens / theirs.screens, { atLeast: 5 })
}
