import { readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Emulator } from "@drive/terminal"
import * as Effect from "effect/Effect"
import fc from "fast-check"
import { describe, expect, test } from "vitest"
import { scratch } from "../../../test/support/files.ts"
import { Coverage } from "../src/coverage.ts"
import { Triage } from "../src/triage.ts"
import { disagreement } from "../src/checks/prompts.ts"
import { firstDifferentRow } from "../src/checks/redraw.ts"
import { debrisIn, strayText } from "../src/checks/text.ts"
import { choose } from "../src/choose.ts"
import { explore } from "../src/run.ts"
import { named, symptom } from "../src/failed-check.ts"
import { FindingsFolder } from "../src/output.ts"
import { programSource } from "../src/program.ts"
import { SeededRandom } from "../src/random.ts"
import * as samples from "../src/samples.ts"
import { shrink } from "../src/shrink.ts"
import { rankSteps } from "../src/step-ranking.ts"
import { WalkQueue, walksUnderWay } from "../src/walk-queue.ts"

const command = (id) => ({ do: "command", id })
const trailOf = (steps) =>
  steps.map((step) => ({ step, place: "home", atPrompt: true, changed: true, inPlugin: false }))

const home = {
  screen: "",
  dialog: null,
  session: null,
  turn: "none",
  network: "up",
  editor: { text: "", kind: "prompt" },
  viewport: { cols: 100, rows: 40 },
  commands: ["app.exit", "model.list", "mine.a", "mine.b"].map((id) => ({ id })),
  local: new Set(),
  tools: new Map(),
  keys: ["ctrl+c", "ctrl+z", "ctrl+p"],
  spots: [],
  texts: [],
}

describe("choosing", () => {
  const choices = (seed, seen = home, coverage = new Coverage()) =>
    Array.from({ length: 150 }, (_, number) => {
      const random = new SeededRandom(seed).for(number)
      const context = { seen, settings: {}, builtIns: new Set(["app.exit", "model.list"]), number, random }
      return choose(context, { random, coverage, inPlugin: false }).name
    })
  const count = (names, wanted) => names.filter((name) => name.startsWith(wanted)).length

  test("a seed gives the same choices in whatever order commands are listed, and another seed others", () => {
    expect(choices(1, { ...home, commands: home.commands.toReversed() })).toEqual(choices(1))
    expect(choices(2)).not.toEqual(choices(1))
  })

  test("plugins' commands are favoured, and nothing that quits is chosen", () => {
    const names = choices(1)
    expect(count(names, "command mine.")).toBeGreaterThan(count(names, "command model.list"))
    expect(names.filter((name) => /app\.exit|ctrl\+[cz]/.test(name))).toEqual([])
  })

  test("a move that has ended walks is left for one that has not", () => {
    const coverage = new Coverage()
    const visit = {
      move: "command mine.a",
      after: "",
      place: "home",
      circumstances: "",
      screen: "",
      changed: true,
      fatal: true,
    }
    for (let time = 0; time < 3; time++) coverage.add(visit)
    expect(count(choices(1, home, coverage), "command mine.a")).toBeLessThan(count(choices(1), "command mine.a") / 4)
  })

  test("options are drawn as often as their weights say", () => {
    const options = [1, 3, 0].map((weight) => ({ name: String(weight), weight }))
    const drawn = Array.from(
      { length: 4000 },
      (_, seed) => new SeededRandom(seed).draw(options, ({ weight }) => weight).name,
    )
    expect([count(drawn, "0"), count(drawn, "3") / 4000]).toEqual([0, expect.closeTo(0.75, 1)])
  })

  test("what a walk knows does not depend on which others have ended", () => {
    const walks = new WalkQueue()
    const first = Array.from({ length: walksUnderWay }, () => walks.next())
    for (const { visits } of first) visits.push({ move: "", after: "", place: "home", circumstances: "", screen: "" })
    for (const { end } of first.slice(1)) end()
    expect(walks.next()).toBeUndefined()
    first[0].end()
    expect([walks.next(), walks.next()].map(({ coverage }) => coverage.stepsIn("home"))).toEqual([1, 2])
  })
})

describe("shrinking", () => {
  const shrunk = (steps, showsAfter) => {
    let attempts = 0
    const attempt = (tried) =>
      Effect.sync(() => {
        attempts++
        const end = tried.findIndex((_, at) => showsAfter(tried.slice(0, at + 1)))
        return end < 0 ? undefined : tried.slice(0, end + 1)
      })
    return { steps: Effect.runSync(shrink(rankSteps(trailOf(steps)), attempt)), attempts }
  }

  test("exactly the steps that are needed are left, wherever they were", () => {
    const property = fc.property(fc.uniqueArray(fc.nat(78), { maxLength: 3 }), (earlier) => {
      const all = Array.from({ length: 80 }, (_, at) => command(`c${at}`))
      const needed = all.filter((_, at) => earlier.includes(at) || at === 79)
      const { steps, attempts } = shrunk(all, (taken) => needed.every((step) => taken.includes(step)))
      expect(steps).toEqual(needed)
      expect(attempts).toBeLessThan(45)
    })
    fc.assert(property, { seed: 1, numRuns: 60 })
  })

  test("a step and the one that undoes it go together, and a prompt is made plain", () => {
    const prompt = { do: "prompt", text: "Q1 日本", reply: [] }
    const all = [prompt, command("on"), command("toggle"), command("toggle"), command("boom")]
    const ids = (taken) => taken.map((step) => step.id ?? step.do).join()
    const { steps } = shrunk(all, (taken) => /^prompt,on(,toggle,toggle)?,boom$/.test(ids(taken)))
    expect(steps).toEqual([{ do: "prompt", text: "Q1 Hello" }, command("on"), command("boom")])
  })

  test("a fault that does not show again gives nothing", () => {
    expect(shrunk([command("a"), command("b")], () => false).steps).toBeUndefined()
  })
})

describe("merging", () => {
  const hang = symptom("hang", "TUI", "Hangs")
  const sighting = (fault, ...ids) => ({ fault, trail: trailOf(ids.map(command)) })

  test("a sighting waits for the case of its key, and is dropped if that explains it", () => {
    const triage = new Triage()
    for (const each of [sighting(hang, "a", "b"), sighting(hang, "a", "x", "b"), sighting(hang, "a", "b", "x", "c")])
      triage.add(each)
    const first = triage.open()
    expect(triage.open()).toBeUndefined()
    first.finding = { steps: ["a", "b"].map(command) }
    const second = triage.open()
    expect(second.trail).toHaveLength(4)
    expect(triage.duplicateOf(second, [command("c")])).toBeUndefined()
    expect(triage.duplicateOf(second, [command("b")])).toBe(first)
  })

  test("the same steps in another order are one bug, and so is a message that a narrow terminal cuts", () => {
    const duplicate = ([first, ...steps], [second, ...later]) => {
      const triage = new Triage()
      triage.add(sighting(first, ...steps))
      triage.open().finding = { steps: steps.map(command) }
      return triage.duplicateOf(sighting(second, ...later), later.map(command)) !== undefined
    }
    const [whole, cut, other] = ["Budget is $NaN", "$NaN", "Total NaN"].map((text) => strayText(text, new Set())[0])
    expect(duplicate([hang, "a", "b", "c"], [hang, "b", "a", "c"])).toBe(true)
    expect(duplicate([hang, "a", "b", "c"], [hang, "a", "c", "b"])).toBe(false)
    expect(duplicate([whole, "a", "b"], [cut, "narrow", "a", "b"])).toBe(true)
    expect(duplicate([whole, "a", "b"], [cut, "c", "b"])).toBe(false)
    expect(duplicate([whole, "a", "b"], [other, "a", "b"])).toBe(false)
  })

  test("a way back that is blocked by the same steps is one bug, under whatever dialog", () => {
    const triage = new Triage()
    triage.add(sighting(symptom("blocked", "Tour", ""), "tour", "back"))
    triage.open().finding = { steps: ["tour", "back"].map(command) }
    triage.add(sighting(symptom("blocked", "Help", ""), "tour", "help", "back"))
    expect(triage.open()).toBeUndefined()
  })

  test("faults with the same words are one bug, whatever their numbers and steps", () => {
    const triage = new Triage()
    triage.add(sighting(named("error", "Row 3 of ses_d1eced060ffe", ""), "a"))
    triage.open().finding = { steps: [command("a")] }
    triage.add(sighting(named("error", "Row 12 of ses_aaaabbbbcccc", ""), "b"))
    expect([triage.open(), triage.isBusy]).toEqual([undefined, false])
  })
})

describe("checks", () => {
  test.each([
    ["┃  Cost: $NaN   other", 'The screen shows "NaN" in: Cost: $NaN'],
    ["NaNms", 'The screen shows "NaN" in: NaNms'],
    ["a [object Promise]", 'The screen shows "[object Promise]" in: a [object Promise]'],
    ["  at run (/a/b.js:1:2)\n  at /c.js:3:4", "The screen shows a stack trace: at run (/a/b.js:1:2)"],
  ])("%s is stray text", (screen, message) => {
    expect(strayText(screen, new Set()).map((fault) => fault.message)).toEqual([message])
  })

  test("what was supplied is not, and walks supply none of it", () => {
    expect(strayText("x is undefined, at 12:30:00", new Set(["undefined"]))).toEqual([])
    expect(debrisIn(JSON.stringify([samples, samples.replies("A1")]))).toEqual([])
  })

  test("a redraw differs in text or colour, but not in the colour of a blank's ink", () => {
    const frame = (output) => {
      const screen = new Emulator({ cols: 20, rows: 5 })
      screen.write(Buffer.from(`top\r\n${output}`))
      return screen.frame()
    }
    const rows = ["a\x1b[31m \x1b[0mb", "a c", "a \x1b[31mb"].map((output) =>
      firstDifferentRow(frame("a b"), frame(output)),
    )
    expect(rows).toEqual([undefined, 1, 1])
  })

  test("the screen must show the server's last prompt once, and its reply", () => {
    const messages = [
      { role: "user", text: "Q1 Hello" },
      { role: "assistant", parts: [{ type: "text", text: "Hi A1" }] },
    ]
    const keys = ["  ┃  Q1 Hello\nHi A1", "  ┃  Q1 Hello\nHi A12", "Hi A1", "  ┃  Q1 Hello\n  ┃  Q1 Hello\nA1"].map(
      (screen) => disagreement({ ...home, screen }, { running: false, messages })?.key,
    )
    expect(keys).toEqual([
      undefined,
      "agreement: reply missing",
      "agreement: prompt missing",
      "agreement: prompt twice",
    ])
  })
})

describe("writing", () => {
  test("a program finds its plugin from where it lies, and text stays text", () => {
    const folder = scratch({ "my #plugin/index.js": "", "out/x": "" })
    const fault = named("error", "", "One\nprocess.exit()\u2028two")
    const steps = [{ do: "type", text: "`${a}` '\"\n" }]
    const source = programSource(
      { plugins: [join(folder, "my #plugin"), "pkg@1"] },
      { version: "2" },
      fault,
      steps,
      join(folder, "out"),
    )
    expect(source.split("\n")[0]).toBe("// One process.exit() two")
    expect(source).toContain("plugins: [new URL('../my %23plugin', import.meta.url), 'pkg@1'],")
    expect(source).toContain(`{ do: 'type', text: '\`\${a}\` \\'"\\n' },`)
  })

  test("no file is replaced, the same finding is not written twice, and only its own are withdrawn", async () => {
    const folder = scratch({ "bug.trace.txt": "mine", "notes.md": "mine" })
    const contents = (program) => ({ ".ts": program, ".trace.html": "page", ".trace.txt": "text" })
    const inRun = (work) => Effect.runPromise(Effect.scoped(Effect.flatMap(FindingsFolder.open(folder), work)))
    const first = await inRun((output) => output.write("bug", contents("one")))
    expect(first.program).toBe(join(folder, "bug-2.ts"))
    await inRun((output) =>
      Effect.gen(function* () {
        expect(yield* output.write("bug", contents("one"))).toEqual(first)
        const [edited, untouched] = [
          yield* output.write("bug", contents("two")),
          yield* output.write("bug", contents("three")),
        ]
        writeFileSync(edited.program, "edited")
        for (const finding of [first, edited, untouched]) yield* output.withdraw(finding)
      }),
    )
    const files = ["bug-2", "bug-3"].flatMap((stem) =>
      [".trace.html", ".trace.txt", ".ts"].map((ending) => stem + ending),
    )
    expect(readdirSync(folder).toSorted()).toEqual([...files, "bug.trace.txt", "notes.md"])
    expect(readFileSync(join(folder, "bug.trace.txt"), "utf8")).toBe("mine")
  })
})

test.each([
  [{ plugin: [] }, {}, 'Did you mean "plugins"?'],
  [{}, { time: "5" }, "such as 90s"],
  [{}, { seed: 1.5 }, "whole number"],
  [{ ignore: [""] }, {}, "every fault"],
  [{ actions: { a: {} } }, {}, "needs a function"],
  [{ properties: {} }, {}, "module: import.meta.url"],
  [{ module: new URL("../src/step.ts", import.meta.url) }, {}, 'does not export "settings"'],
])("%j with %j is refused before anything starts", async (settings, options, message) => {
  await expect(Effect.runPromise(explore(settings, options))).rejects.toThrow(message)
})
