// How soon the companion's commands return, and what its shared server saves, and how a job grows with its input.
import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Llm } from "@drive/llm"
import * as Effect from "effect/Effect"
import type { Job } from "../apps/delegate/src/job.ts"
import { execute, makeWorld, versions } from "../apps/delegate/test/world.ts"
import { scratch, show, showRatio, sideBySide, timed } from "./harness.ts"

type World = Effect.Success<ReturnType<typeof makeWorld>>

const storedJobs = 1000

async function printed(finished: ReturnType<typeof execute>): Promise<string> {
  const { code, stdout, stderr } = await finished
  if (code !== 0) throw new Error(`A command failed:\n${stdout}${stderr}`)
  return stdout.trim()
}

async function commands({ cli, cwd, env, home }: World): Promise<void> {
  const job = JSON.parse(await printed(cli(["task", "--wait", "--json", "Say ready"]))) as Job
  const full = { env: { OPENCODE_DELEGATE_HOME: join(home, "full") } }
  mkdirSync(join(home, "full", "jobs"), { recursive: true })
  for (let index = 0; index < storedJobs; index++) {
    const id = `${String(index).padStart(8, "0")}-000000`
    writeFileSync(join(home, "full", "jobs", `${id}.json`), JSON.stringify({ ...job, id }))
    writeFileSync(join(home, "full", "jobs", `${id}.log`), "ready\n")
  }
  const { bare, task, status, all } = await sideBySide(15, {
    bare: () => timed(() => printed(execute([process.execPath, "-e", "0"], { cwd, env }))),
    status: () => timed(() => printed(cli(["status"], full))),
    all: () => timed(() => printed(cli(["status", "--all"], full))),
    task: async () => {
      let id = ""
      const time = await timed(async () => (id = await printed(cli(["task", "Say ready"]))))
      await printed(cli(["result", id, "--wait"]))
      return time
    },
  })
  show("node -e 0", bare)
  show("task, until it returns", task)
  showRatio("to node -e 0", task / bare, { atMost: 5 })
  show(`status, with ${storedJobs} stored jobs`, status)
  showRatio("to node -e 0", status / bare, { atMost: 3 })
  show("status --all, which lists them all", all)
  showRatio("to node -e 0", all / bare)
}

async function secondJob({ cli, cwd, env, program }: World, generation: 1 | 2): Promise<void> {
  const run = [program, "run", ...(generation === 2 ? ["--standalone"] : []), "--title=Bench", "Say ready"]
  const { cold, warm } = await sideBySide(5, {
    cold: () => timed(() => printed(execute(run, { cwd, env }))),
    warm: () => timed(() => printed(cli(["task", "--wait", "Say ready"]))),
  })
  show(`opencode run, cold (${versions[generation]})`, cold)
  show("task --wait, after a first job", warm)
  showRatio("faster by", cold / warm, { atLeast: 2 })
}

/** Times some work on a small input and on a large one. */
async function growth(
  label: string,
  sizes: readonly [number, number],
  work: (size: number) => Promise<unknown>,
): Promise<void> {
  const times: Array<number> = []
  for (const size of sizes) {
    const time = await timed(() => work(size))
    times.push(time)
    show(label.replace("N", String(size)), time)
  }
  showRatio(`for ${sizes[1] / sizes[0]} times the input`, (times[1] ?? NaN) / (times[0] ?? NaN))
}

async function largeInputs({ cli, cwd, git, model }: World): Promise<void> {
  const task = async (input: string, ...responses: ReadonlyArray<ReadonlyArray<Llm.Output>>): Promise<string> => {
    for (const outputs of responses) await Effect.runPromise(model.llm.queue(...outputs))
    return printed(cli(["task", "--wait"], { input }))
  }
  const words = (kilobytes: number): string => "some words here\n".repeat(kilobytes * 64)
  const reads = (count: number): ReadonlyArray<Llm.Output> =>
    Array.from({ length: count }, (_, at) =>
      Llm.toolCall({ name: "read", input: { path: `5000/${at}.txt` } }, { delay: 0 }),
    )
  for (const count of [50, 5000]) {
    mkdirSync(join(cwd, String(count)))
    for (let at = 0; at < count; at++) writeFileSync(join(cwd, String(count), `${at}.txt`), `File ${at}\n`)
  }
  git("add", ".")
  git("commit", "--quiet", "--message=Files")
  await task("Say ready")
  await growth("task --wait, a prompt of N kB", [10, 1000], (size) => task(words(size)))
  await growth("task --wait, an answer of N kB", [10, 1000], (size) =>
    task("Go", [Llm.text(words(size), { delay: 0, chunkSize: 100 })]),
  )
  await growth("task --wait, N parallel tool calls", [5, 50], (count) => task("Go", reads(count)))
  await growth("the same after a prompt of 1000 kB, N calls", [5, 50], (count) => task(words(1000), reads(count)))
  await growth("N jobs at once", [1, 8], (count) => Promise.all(Array.from({ length: count }, () => task("Go"))))
  await growth("task --wait, changing N files of a project", [50, 5000], (count) => {
    const command = `for file in ${count}/*; do echo more >> $file; done`
    return task("Go", [Llm.toolCall({ name: "shell", input: { command } })])
  })
}

for (const generation of [2, 1] as const) {
  const measure = Effect.flatMap(makeWorld(join(scratch, `v${generation}`), generation), (world) =>
    Effect.promise(async () => {
      if (generation === 2) await commands(world)
      await secondJob(world, generation)
      if (generation === 2) await largeInputs(world)
    }),
  )
  await Effect.runPromise(Effect.scoped(measure))
}
