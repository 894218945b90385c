import { mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Llm, type LlmRequest } from "@drive/llm"
import * as Effect from "effect/Effect"
import { median, show } from "../harness.ts"

/** A conversation for occ's tools, in a project that `fillProject` has made. */
export interface Workload {
  readonly prompts: ReadonlyArray<string>
  /** What the model calls after each prompt, before it replies. */
  readonly calls?: ReadonlyArray<Llm.ToolCallFields>
  readonly reply?: string
}

/** The end of every reply to a workload whose calls have all worked. */
export const lastWords = "That is all."

const times = <A>(count: number, make: (n: number) => A): Array<A> => Array.from({ length: count }, (_, n) => make(n))
/** Plain text of about that size. */
export const prose = (kilobytes: number): string => "Forty characters of plain text to send. ".repeat(kilobytes * 25)
const reads = (count: number): Workload => ({
  prompts: ["Read them"],
  calls: times(count, (n) => ({ name: "Read", input: { file_path: `5000/${n}/file-${n}.ts` } })),
})
const longInput = (kilobytes: number): Workload => ({
  prompts: ["Read it"],
  calls: [{ name: "Read", input: { file_path: "5/0/file-0.ts", unused: prose(kilobytes) } }],
})
const searches = (path: string): Workload => ({
  prompts: ["Find them"],
  calls: [
    { name: "Glob", input: { pattern: "**/*.ts", path } },
    { name: "Grep", input: { pattern: "value = 4$", path } },
  ],
})

const workloads: Readonly<Record<string, Workload>> = {
  "a prompt and a reply of 1 kB": { prompts: [prose(1)], reply: prose(1) },
  "a prompt and a reply of 1 MB": { prompts: [prose(1000)], reply: prose(1000) },
  "a prompt of 1 MB": { prompts: [prose(1000)] },
  "a prompt of 8 MB": { prompts: [prose(8000)] },
  "20 turns": { prompts: times(20, (n) => `Turn ${n}`) },
  "200 turns": { prompts: times(200, (n) => `Turn ${n}`) },
  "1 Read call": reads(1),
  "50 parallel Read calls": reads(50),
  "a tool input of 1 MB": longInput(1000),
  "a tool input of 8 MB": longInput(8000),
  "Glob and Grep in 5 files": searches("5"),
  "Glob and Grep in 5,000 files": searches("5000"),
}

/** Writes the files that the workloads read, and settings under which none of them is compacted. */
export function fillProject({ home, project }: Readonly<Record<"home" | "project", string>>): void {
  for (const count of [5, 5000]) {
    for (let n = 0; n < count; n++) {
      const folder = join(project, String(count), String(n % 70))
      mkdirSync(folder, { recursive: true })
      writeFileSync(join(folder, `file-${n}.ts`), `export const value = ${n}\n`)
    }
  }
  mkdirSync(join(home, ".occ"), { recursive: true })
  writeFileSync(join(home, ".occ", "config.json"), '{ "contextWindow": 10000000 }')
}

/** The model's part in a workload. */
export function responseTo({ toolResults }: LlmRequest, { calls = [], reply = "" }: Workload): Array<Llm.Output> {
  if (toolResults.length < calls.length) return calls.map((call) => Llm.toolCall(call))
  const failure = toolResults.find(({ content }) => !/value = \d|file-\d+\.ts$/m.test(content))
  return [Llm.text(failure?.content ?? reply + lastWords, { delay: 0 })]
}

/** Shows the median of three runs of each workload whose label has `word` in it. */
export const showWorkloads = <E, R>(
  name: string,
  run: (workload: Workload) => Effect.Effect<unknown, E, R>,
  word = "",
): Effect.Effect<void, E, R> =>
  Effect.forEach(
    Object.entries(workloads).filter(([label]) => label.includes(word)),
    ([label, workload]) => {
      const lap = Effect.suspend(() => {
        const started = performance.now()
        return Effect.map(run(workload), () => performance.now() - started)
      })
      return Effect.map(Effect.replicateEffect(lap, 3), (laps) => show(`${name}: ${label}`, median(laps)))
    },
    { discard: true },
  )
