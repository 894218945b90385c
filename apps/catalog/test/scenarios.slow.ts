import { spawnSync } from "node:child_process"
import { readFileSync } from "node:fs"
import { join, relative, resolve } from "node:path"
import { addressesOf, capture, diffSets, findSources, readFrame, reproduce, statesOf, summarize } from "@drive/capture"
import { frameText, serializeFrame } from "@drive/frame"
import { pinnedVersion } from "@drive/opencode"
import * as Effect from "effect/Effect"
import { beforeAll, expect, test } from "vitest"
import { scratch } from "../../../test/support/files.ts"
import flows from "../scenarios/index.ts"

const run = Effect.runPromise
/** `npm run test:matrix` names a release of v1. */
const release = process.env.DRIVE_TEST_CATALOG ?? pinnedVersion
const generation = release.startsWith("1.") ? 1 : 2
const root = resolve(import.meta.dirname, "../../..")
const statesIn = (set) => set.flows.flatMap(({ states }) => states)
const written = flows.filter(({ commands }) => !commands)
const captureIn = async (names, version = release, only = written.map(({ id }) => id)) =>
  run(
    capture({
      flows,
      only,
      sources: await run(findSources({ opencode: [version] })),
      themes: names.map((name) => ({ name })),
      out: scratch(),
      timeout: 90_000,
    }),
  )

let booted, dracula, second

beforeAll(async () => {
  ;[booted] = await captureIn(["opencode"])
  ;[dracula, second] = await captureIn(["dracula", "opencode"])
}, 900_000)

test("every state is reached, and no two look alike", () => {
  for (const set of [booted, dracula, second]) expect(set.flows.filter(({ error }) => error)).toEqual([])
  const due = written.flatMap((flow) => statesOf(flow, generation).map(({ id }) => `${flow.id}/${id}`))
  expect(statesIn(booted).map(({ address }) => address)).toEqual(due)
  expect(new Set(statesIn(booted).map(({ hash }) => hash)).size).toBe(due.length)
  expect(due.length).toBeGreaterThanOrEqual(generation === 1 ? 40 : 90)
})

test("commands find their own states, which a fresh boot gives too", { timeout: 900_000 }, async () => {
  const [set] = await captureIn(["opencode"], release, ["commands"])
  const [{ states, commands, error, untried }] = set.flows
  expect([error, untried]).toEqual([undefined, undefined])
  expect(commands.filter(({ failed }) => failed)).toEqual([])
  const looks = new Set([...statesIn(booted), ...states].map(({ hash }) => hash))
  expect(looks.size).toBeGreaterThanOrEqual(generation === 1 ? 120 : 200)
  // These come late, after the most that earlier commands could have left behind.
  const [{ program }] = await run(findSources({ opencode: [release] }))
  for (const address of ["home", "session", "running"].map((start) => `commands/${start}--theme-switch`)) {
    const frame = await run(reproduce(flows, { address, program, timeout: 90_000 }))
    expect(serializeFrame(frame), address).toBe(readFileSync(join(set.folder, `${address}.frame.json`), "utf8"))
  }
})

test("a capture in two themes differs in no state from one in a single theme", async () => {
  const diff = await run(diffSets(booted, second))
  expect(diff.unchanged.length, summarize(diff)).toBe(statesIn(booted).length)
})

test("so it is on 2.1.2, which does not redraw a table when its theme is switched", { timeout: 600_000 }, async () => {
  const only = ["markdown", "palette"]
  const together = await captureIn(["opencode", "nord"], "2.1.2", only)
  for (const set of together) {
    const [alone] = await captureIn([set.theme], "2.1.2", only)
    const diff = await run(diffSets(alone, set))
    expect(diff.unchanged.length, summarize(diff)).toBe(8)
  }
})

test("another theme changes the colours of every state, and the text only of those that name it", async () => {
  const { changed, unchanged } = await run(diffSets(booted, dracula))
  expect(unchanged).toEqual([])
  const reworded = changed.filter(({ frames }) => frameText(frames.before) !== frameText(frames.after))
  expect(reworded.map(({ address }) => address)).toEqual([
    ...(generation === 2 ? ["palette/settings"] : []),
    "palette/theme-picker",
  ])
})

test("the cells that were normalised are recorded", async () => {
  const state = statesIn(booted).find(({ id }) => id === "assistant-response-succeeded")
  const rows = frameText(await run(readFrame(booted, state))).split("\n")
  expect(state.normalized.map(({ name, x, y, width }) => [name, rows[y].slice(x, x + width)])).toContainEqual([
    "duration",
    "1.0s",
  ])
})

test.each([
  ["npm", ["--prefix", root, "run", "--silent"]],
  ["bun", ["run", "--silent"]],
])("%s run takes paths from where the user stands, and reproduces the captured frame", (runner, prefix) => {
  const folder = scratch()
  // Bun finds the scripts by going up, so the user must stand in the checkout.
  const cwd = runner === "npm" ? folder : join(root, "docs")
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD)/.test(name)))
  const script = (...args) => spawnSync(runner, [...prefix, ...args], { cwd, env, encoding: "utf8" })
  const address = "patch-success-lifecycle/permission-prompt"
  const output = relative(cwd, join(folder, "prompt.frame.json"))
  const { status, stderr } = script("catalog:reproduce", "--", address, "--opencode", release, "--output", output)
  expect(status, stderr).toBe(0)
  expect(readFileSync(resolve(cwd, output), "utf8")).toBe(
    readFileSync(join(booted.folder, `${address}.frame.json`), "utf8"),
  )
  expect(script("catalog:list").stdout).toBe(`${addressesOf(flows).join("\n")}\n`)
})
