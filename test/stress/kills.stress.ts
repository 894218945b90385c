import { existsSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { setTimeout } from "node:timers/promises"
import fc from "fast-check"
import { expect, test } from "vitest"
import { cli, flags, launch, listed, ok, send, start, stopLater } from "../support/cli.ts"
import { scratch } from "../support/files.ts"
import { allEnd, eventually, family, living } from "../support/processes.ts"
import { descendant, filesIn } from "./support.ts"

const victims = { supervisor: /supervisor\.js/, server: /opencode serve/, tui: /opencode --server/ }
const moments = (seed) => fc.sample(fc.noBias(fc.nat(1800)), { seed, numRuns: 8 })
const cases = Object.keys(victims).flatMap((victim, seed) => moments(seed).map((ms) => [victim, ms]))

const outputs = [{ type: "text", text: "word ".repeat(5000), delay: 20 }]
const work = flags(
  ["llm.queue", { outputs }],
  ["ui.submit", { text: "Go" }],
  ["ui.waitFor", { text: "never", timeout: 3_600_000 }],
)

test.each(cases)("SIGKILL of the %s, %i ms after it appears, is reported and loses nothing", async (victim, ms) => {
  const options = { env: { OPENCODE_DRIVE_HOME: scratch(), OPENCODE_DRIVE_MEDIA_DIR: scratch(), TMPDIR: scratch() } }
  stopLater("x", options)
  const starting = launch(["start", "--name", "x", "--record"], options)
  const outcome = starting.done.then((started) =>
    started.code === 0 ? cli(["send", "--name", "x", ...work], options) : started,
  )
  let supervisor, pid
  await eventually(() => (supervisor ??= descendant(starting.child.pid, victims.supervisor))).toBeDefined()
  await eventually(() => (pid = descendant(supervisor, victims[victim]))).toBeDefined()
  // Here the moment is the input.
  await setTimeout(ms)
  const processes = family(supervisor)
  process.kill(pid, "SIGKILL")

  const { code, stderr } = await outcome
  expect([1, 3]).toContain(code)
  expect(stderr).toMatch(victim === "supervisor" ? /ended|No instance/ : /signal SIGKILL/)
  expect(stderr).not.toMatch(/\n\s+at .*\.js/)
  const entry = await listed("x", options)
  expect(entry?.status ?? "failed").toBe("failed")
  if (entry !== undefined) expect(living([entry.pid])).toEqual([supervisor])

  await ok(["prune", "--force"], options)
  await allEnd(processes)
  await eventually(() => [options.env.OPENCODE_DRIVE_HOME, options.env.TMPDIR].flatMap(filesIn)).toEqual([])
  const media = options.env.OPENCODE_DRIVE_MEDIA_DIR
  for (const timeline of readdirSync(media, { recursive: true }).filter((file) => file.endsWith(".jsonl"))) {
    if (readFileSync(join(media, timeline), "utf8").includes('"output"'))
      await ok(["render", join(media, timeline), "-o", "last.png"])
  }
})

test.each([0, 30, 90])(
  "SIGKILL of ffmpeg, %i ms after it appears, fails the stop and keeps the timeline",
  async (ms) => {
    const { pid } = await start("film", ["--record"])
    await send(
      "film",
      ["llm.queue", { outputs: [{ ...outputs[0], delay: 4 }] }],
      ["ui.submit", { text: "Go" }],
      ["ui.settle", { timeout: 120_000 }],
    )
    const stopping = cli(["stop", "--name", "film"])
    let ffmpeg
    await eventually(() => (ffmpeg = descendant(pid, /^\S*ffmpeg /))).toBeDefined()
    await setTimeout(ms)
    process.kill(ffmpeg, "SIGKILL")
    const { code, stderr } = await stopping
    expect([code, stderr]).toEqual([1, expect.stringContaining("SIGKILL")])
    const [, timeline, video] = /render (\S+) -o (\S+)/.exec(stderr)
    expect([existsSync(video), await listed("film")]).toEqual([false, undefined])
    expect(await ok(["render", timeline, "-o", video])).toBe(video)
  },
)
