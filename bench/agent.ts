import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import type { Readable } from "node:stream"
import { text } from "node:stream/consumers"
import { fileURLToPath } from "node:url"
import { Llm, type Model, serveModel } from "@drive/llm"
import { fetchRelease, isolatedEnv, type Layout, layoutOf, pinnedVersion } from "@drive/opencode"
import { baseConfig } from "../packages/opencode/src/v2/prepare.ts"
import { type Command, spawnOwned } from "@drive/process"
import { openTerminal } from "@drive/terminal"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { median, scratch, show, showRatio } from "./harness.ts"
import { peakMegabytes } from "./support/memory.ts"
import { fillProject, lastWords, prose, responseTo, showWorkloads, type Workload } from "./support/workloads.ts"

const bin = fileURLToPath(new URL("../packages/agent/dist/occ.js", import.meta.url))
const rounds = 7
const prompt = "What does note.txt say?"
const note = "The value is 42."

/** An agent that reads one file and answers, from a cold start. */
interface Contender {
  readonly name: string
  readonly command: Command
  readonly env: Record<string, string>
  readonly read: (path: string) => Llm.ToolCallFields
}

interface Sample {
  readonly milliseconds: number
  readonly megabytes: number
}

const sdkProgram = `import { query } from ${JSON.stringify(import.meta.resolve("@anthropic-ai/claude-agent-sdk"))}
for await (const message of query({ prompt: process.argv[1], options: { settingSources: [], permissionMode: "default" } })) {
  if (message.type === "result") console.log(message.result)
}`

const onAnthropic = ({ url, apiKey }: Model) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: apiKey })
const onOpenAi = ({ url, apiKey }: Model) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: apiKey })

function contenders(opencode: Command, model: Model): ReadonlyArray<Contender> {
  const occ: Command = [process.execPath, bin, "-p", prompt]
  const anthropic = onAnthropic(model)
  const read = (file_path: string): Llm.ToolCallFields => ({ name: "Read", input: { file_path } })
  return [
    {
      name: `opencode run ${pinnedVersion}`,
      // With a title given, it makes the same two requests as the others.
      command: [...opencode, "run", "--standalone", "--title", "Bench", prompt],
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(baseConfig({ model })) },
      read: (path) => ({ name: "read", input: { path } }),
    },
    {
      name: "occ, OpenAI",
      command: occ,
      env: onOpenAi(model),
      read,
    },
    { name: "occ, Anthropic", command: occ, env: anthropic, read },
    {
      name: "Claude Agent SDK",
      command: [process.execPath, "--input-type=module", "--eval", sdkProgram, prompt],
      env: { ...anthropic, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
      read,
    },
  ]
}

const sample = Effect.fnUntraced(function* (
  contender: Contender,
  model: Model,
  layout: Layout,
): Effect.fn.Return<Sample, Error, Scope.Scope> {
  let megabytes = 0
  yield* model.llm.serve(({ toolResults: [result] }) => {
    if (result === undefined) return Stream.make(Llm.toolCall(contender.read(join(layout.project, "note.txt"))))
    // The last request is the latest moment at which every process is surely still there.
    megabytes = peakMegabytes(String(pid))
    return Stream.make(Llm.text(result.content.includes(note) ? note : result.content, { delay: 0 }))
  })
  const env = { ...isolatedEnv(layout, model.url), ...contender.env }
  const started = performance.now()
  const { pid, child, exit } = yield* spawnOwned(contender.command, {
    cwd: layout.project,
    env,
    stdio: ["ignore", "pipe", "ignore"],
  })
  const [said] = yield* Effect.all([Effect.promise(() => text(child.stdout as Readable)), exit], { concurrency: 2 })
  if (!said.includes(note)) return yield* Effect.fail(new Error(`${contender.name} answered: ${said}`))
  return { milliseconds: performance.now() - started, megabytes }
}, Effect.scoped)

/** One run of occ, from its start to its exit, with a line of input for each prompt. */
const work = Effect.fnUntraced(function* (
  workload: Workload,
  model: Model,
  layout: Layout,
  provider: (model: Model) => Record<string, string> = onAnthropic,
): Effect.fn.Return<void, Error, Scope.Scope> {
  yield* model.llm.serve((request) => Stream.fromIterable(responseTo(request, workload)))
  const env = { ...isolatedEnv(layout, model.url), ...provider(model) }
  const { child, exit } = yield* spawnOwned([process.execPath, bin], { cwd: layout.project, env })
  child.stdin?.end(workload.prompts.join("\n"))
  const [said] = yield* Effect.all([Effect.promise(() => text(child.stdout as Readable)), exit], { concurrency: 2 })
  if (said.split(lastWords).length <= workload.prompts.length)
    yield* Effect.fail(new Error(`occ answered: ${said.slice(-1000)}`))
}, Effect.scoped)

/** The time from a paste at occ's prompt to the reply. */
const showPastes = Effect.fnUntraced(function* (
  model: Model,
  layout: Layout,
): Effect.fn.Return<void, Error, Scope.Scope> {
  const env = { ...isolatedEnv(layout, model.url), ...onAnthropic(model) }
  const terminal = yield* openTerminal([process.execPath, bin], {
    cwd: layout.project,
    env,
    viewport: { cols: 100, rows: 40 },
  })
  const shown = (wanted: string): Effect.Effect<unknown, Error> =>
    terminal.until(() => terminal.screen.text().includes(wanted) || undefined)
  yield* shown("/help")
  for (const kilobytes of [1, 1000, 8000]) {
    yield* model.llm.queue(Llm.text(`Read ${kilobytes} kB.`))
    const started = performance.now()
    yield* terminal.write(`\x1b[200~${prose(kilobytes)}\x1b[201~\r`)
    yield* shown(`Read ${kilobytes} kB.`)
    show(`occ: a paste of ${kilobytes} kB, until the reply`, performance.now() - started)
  }
})

const main = Effect.gen(function* () {
  const program = yield* fetchRelease(pinnedVersion)
  const model = yield* serveModel()
  const layout = layoutOf(join(scratch, "agent"))
  for (const folder of Object.values(layout)) mkdirSync(folder, { recursive: true })
  writeFileSync(join(layout.project, "note.txt"), `${note}\n`)
  const all = contenders([program], model)
  const round = Effect.forEach(all, (contender) => sample(contender, model, layout))
  // The first round fills the disk cache and each program's home folder.
  yield* round
  const samples = yield* Effect.replicateEffect(round, rounds)
  const of = (at: number, field: keyof Sample): number => median(samples.map((row) => row[at]?.[field] ?? NaN))
  for (const [at, { name }] of all.entries()) {
    const isOurs = name.startsWith("occ")
    show(`${name}: a one-tool turn from a cold start`, of(at, "milliseconds"))
    if (at > 0)
      showRatio(
        "faster than opencode run",
        of(0, "milliseconds") / of(at, "milliseconds"),
        isOurs ? { atLeast: 2 } : undefined,
      )
    show(`${name}: peak memory of all its processes`, of(at, "megabytes"), "MB")
    if (at > 0)
      showRatio("of opencode run's", of(at, "megabytes") / of(0, "megabytes"), isOurs ? { atMost: 0.5 } : undefined)
  }
  fillProject(layout)
  yield* showWorkloads("occ, a whole run", (workload) => work(workload, model, layout))
  yield* showWorkloads("occ on OpenAI", (workload) => work(workload, model, layout, onOpenAi), "tool input")
  yield* showPastes(model, layout)
})

await Effect.runPromise(Effect.scoped(main))
