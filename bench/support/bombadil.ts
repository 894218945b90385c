import { execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import { chmodSync, copyFileSync, createReadStream, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs"
import { join, resolve } from "node:path"
import { createInterface } from "node:readline"
import { Llm, openDriver } from "@drive/driver"
import { pluginEnv } from "@drive/opencode"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { driverOptions } from "../../packages/explore/src/settings.ts"
import { SeededRandom } from "../../packages/explore/src/random.ts"
import { replies } from "../../packages/explore/src/samples.ts"
import { scratch } from "../harness.ts"

const version = "0.7.0"

/** A TUI that hangs or is trapped would use up the rest of a run, so there is a fresh start this often. */
const runSeconds = 20

/** With its default of 5, it types faster than OpenCode can draw, and sees half as many screens. */
const quiescenceMs = 50

/** What Bombadil saw in its runs. */
export interface BombadilResult {
  readonly screens: Array<string>
  /** The lines of the plugin's log of the bugs that were set off. */
  readonly setOff: Set<string>
  /** The screens on which a property failed, each after the property's name. */
  readonly violations: Set<string>
}

/** Installs Bombadil beside its specification, and gives its command. */
function install(): ReadonlyArray<string> {
  const folder = mkdtempSync(join(scratch, "bombadil-"))
  execFileSync("npm", [
    "install",
    "--prefix",
    folder,
    "--ignore-scripts",
    "--silent",
    `@antithesishq/bombadil@${version}`,
  ])
  const specification = join(folder, "specification.ts")
  copyFileSync(resolve(import.meta.dirname, "../../fixtures/bombadil/specification.ts"), specification)
  const binary = join(
    folder,
    `node_modules/@antithesishq/bombadil/binaries/bombadil-${process.platform}-${process.arch}`,
  )
  chmodSync(binary, 0o755)
  return [binary, "terminal", "test", "--specification", specification, "--quiescence-timeout-ms", String(quiescenceMs)]
}

async function readTrace(path: string, result: BombadilResult): Promise<void> {
  for await (const line of createInterface(createReadStream(path))) {
    // Each line starts with half a megabyte of cells.
    const { snapshots, violations } = JSON.parse(`{${line.slice(line.indexOf(',"snapshots":') + 1)}`) as {
      readonly snapshots: ReadonlyArray<{ readonly name: string; readonly value: unknown }>
      readonly violations: ReadonlyArray<{ readonly name: string }>
    }
    const screen = String(snapshots.find(({ name }) => name === "screen")?.value)
    result.screens.push(screen)
    for (const { name } of violations) result.violations.add(`${name}\n${screen}`)
  }
}

/** Bombadil has no say over the model, so each prompt gets one of a walk's replies, with a pause where that stalls. */
function replyAtRandom(random: SeededRandom): Stream.Stream<Llm.Output> {
  const options = Object.entries(replies("A1")).map(([name, [weight, reply]]) => ({ name, weight, reply }))
  const reply = random.draw(options, ({ weight }) => weight)?.reply ?? []
  return Stream.fromIterable(reply.map((output) => (output.type === "gate" ? Llm.pause(2000) : output)))
}

/** One run on a fresh instance like a walk's. Gives the seconds that it took, without the reading of its trace. */
const runOnce = Effect.fnUntraced(function* (
  [binary = "", ...args]: ReadonlyArray<string>,
  plugin: string,
  seconds: number,
  random: SeededRandom,
  result: BombadilResult,
) {
  const startedAt = performance.now()
  const handle = yield* openDriver({
    ...driverOptions({ plugins: [plugin] }),
    tui: false,
    tools: (tools) => {
      for (const name of ["shell", "webfetch"] as const)
        tools.handle(name, ({ index }) => (index % 2 ? Effect.fail("It failed.") : Effect.succeed({ output: "ok" })))
    },
  })
  const { llm } = yield* handle.launch
  yield* llm.serve(({ toolResults }, index) =>
    toolResults.length > 0 ? Stream.make(Llm.text("Done.")) : replyAtRandom(random.for(index)),
  )
  const { command, generation, relays, env, layout } = handle.instance
  const output = mkdtempSync(join(scratch, "trace-"))
  const limits = ["--time-limit", `${seconds}s`, "--output-path", output]
  const child = spawn(binary, [...args, ...limits, "--", ...command, ...generation.tuiArgs(relays.tuis.url)], {
    cwd: layout.project,
    // Nothing would fire timers that were held.
    env: { ...env.tui, [pluginEnv.holdTimers]: "" },
    stdio: "ignore",
    timeout: (seconds + 10) * 1000,
  })
  yield* Effect.promise(() => once(child, "exit"))
  const took = (performance.now() - startedAt) / 1000
  yield* Effect.promise(() => readTrace(join(output, "trace.jsonl"), result))
  rmSync(output, { recursive: true })
  const log = join(layout.home, "planted.log")
  if (existsSync(log)) for (const name of readFileSync(log, "utf8").trim().split("\n")) result.setOff.add(name)
  return took
}, Effect.scoped)

/** Lets `jobs` Bombadils loose on a plugin, each for so many seconds. */
export async function runBombadil(plugin: string, seconds: number, jobs: number): Promise<BombadilResult> {
  const command = install()
  const result: BombadilResult = { screens: [], setOff: new Set(), violations: new Set() }
  const job = async (number: number): Promise<void> => {
    for (let left = seconds, run = 0; left >= 3; run++) {
      const random = new SeededRandom(number).for(run)
      left -= await Effect.runPromise(runOnce(command, plugin, Math.min(runSeconds, Math.floor(left)), random, result))
    }
  }
  await Promise.all(Array.from({ length: jobs }, (_, number) => job(number)))
  return result
}
