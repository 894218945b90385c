// Effect programs: run and check beside OpenCode's own first turn, how soon a wait wakes, and the cost of streaming.
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { Llm, OpenCodeDriver, openDriver, primaryTui } from "@drive/driver"
import { pinnedVersion } from "@drive/opencode"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { driveBin, median, node, scratch, show, showRatio, sideBySide, timed } from "./harness.ts"
import { bare } from "./support/bare.ts"
import { releases } from "./support/generations.ts"

const program = join(scratch, "drive.ts")
writeFileSync(
  program,
  `import { Effect } from "effect"
import { Llm, OpenCodeDriver } from "opencode-drive"

const project = { git: true, files: { "src/value.ts": "export const value = 1\\n" } }

export default OpenCodeDriver.use({ project }, ({ ui, llm }) =>
  Effect.gen(function* () {
    yield* llm.queue(Llm.text("The value is 1."))
    yield* ui.submit("Read src/value.ts")
    yield* ui.waitFor("The value is 1.")
    yield* ui.screenshot("result")
  }),
)
`,
)

for (const version of releases) {
  const env = { ...process.env, OPENCODE_DRIVE_OPENCODE: version }
  const { turn, run, check } = await sideBySide(11, {
    turn: async () => (await bare(version)).turn,
    run: () => timed(() => node([driveBin, "run", program], env)),
    check: () => timed(() => node([driveBin, "check", program], env)),
  })
  show(`bare turn of ${version}`, turn)
  show("run of one turn and a screenshot, type check included", run)
  showRatio("of bare turn", run / turn, { atMost: 1.3 })
  show("check", check)
  showRatio("of bare turn", check / turn, { atMost: 0.5 })
}

const opencode = { version: pinnedVersion }

/** From the moment that the terminal hands Drive some output, to the moment that a wait for it has returned. */
const wakeTimes = Effect.gen(function* () {
  const { launch, tuis } = yield* openDriver({ opencode })
  const { ui } = yield* launch
  const screen = tuis.sessions.get(primaryTui)?.terminal.screen
  if (screen === undefined) return []
  let arrived = 0
  const write = screen.write.bind(screen)
  screen.write = (data) => {
    arrived = performance.now()
    return write(data)
  }
  return yield* Effect.forEach(
    Array.from({ length: 41 }, (_, n) => `<${n}>`),
    Effect.fnUntraced(function* (word) {
      const woken = yield* Effect.forkChild(Effect.map(ui.waitFor(word), () => performance.now() - arrived))
      yield* ui.type(`${word} `)
      return yield* Fiber.join(woken)
    }),
  )
})
show(
  "a wait returns after the output that satisfies it",
  median(await Effect.runPromise(Effect.scoped(wakeTimes))),
  "ms",
  { atMost: 5 },
)

/** The CPU time of this process, which is Drive's alone, while a reply streams into a real TUI. */
const streamingCost = (bytes: number): Promise<number> =>
  OpenCodeDriver.use({ opencode }, ({ ui, llm }) =>
    Effect.gen(function* () {
      const paragraph = "Forty characters of plain streamed text.\n\n"
      yield* ui.submit("Go")
      const before = process.cpuUsage()
      yield* llm.send(Llm.text(`${paragraph.repeat(bytes / paragraph.length)}The end.`, { delay: 0 }))
      yield* ui.waitFor("The end.", { timeout: 600_000 })
      const { user, system } = process.cpuUsage(before)
      return (user + system) / 1000
    }),
  ).pipe(Effect.runPromise)

const { small, large } = await sideBySide(1, {
  small: () => streamingCost(100_000),
  large: () => streamingCost(1_000_000),
})
show("Drive's CPU for a reply of 100 kB", small)
show("Drive's CPU for a reply of 1 MB", large)
showRatio("of 100 kB", large / small, { atMost: 10 })
