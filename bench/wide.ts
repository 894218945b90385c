// Large inputs that nothing was tuned to, each beside a small one, through the API and the shell.
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { type Driver, Llm, OpenCodeDriver } from "@drive/driver"
import { pinnedVersion } from "@drive/opencode"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { drive, median, scratch, show, sideBySide, timed } from "./harness.ts"

process.env.OPENCODE_DRIVE_OPENCODE = pinnedVersion
const patient = { timeout: 600_000 }

const lap = <E>(work: Effect.Effect<unknown, E>): Effect.Effect<number, E> =>
  Effect.suspend(() => {
    const started = performance.now()
    return Effect.map(work, () => performance.now() - started)
  })

/** Shows how long some work takes, and how much of that is this process's CPU, which is Drive's own share. */
const measure = <E>(label: string, work: Effect.Effect<unknown, E>): Effect.Effect<void, E> =>
  Effect.suspend(() => {
    const before = process.cpuUsage()
    return Effect.map(lap(work), (ms) => {
      const { user, system } = process.cpuUsage(before)
      show(`${label} (Drive's CPU ${((user + system) / 1000).toFixed(0)} ms)`, ms)
    })
  })

const use = <E>(
  options: OpenCodeDriver.Options<never>,
  program: (driver: Driver) => Effect.Effect<unknown, E>,
): Promise<unknown> => Effect.runPromise(OpenCodeDriver.use(options, program))

const project = (count: number): OpenCodeDriver.Options<never> => ({
  project: {
    git: true,
    files: Object.fromEntries(
      Array.from({ length: count }, (_, n) => [`src/${n % 70}/file-${n}.ts`, `export const value = ${n}\n`]),
    ),
  },
})
const projects = await sideBySide(3, {
  small: () => timed(() => use(project(5), () => Effect.void)),
  large: () => timed(() => use(project(5000), () => Effect.void)),
})
show("API: a whole run in a committed project of 5 files", projects.small)
show("API: the same with 5,000 files", projects.large)

await use({}, ({ ui, llm }) =>
  Effect.gen(function* () {
    yield* measure("API: 100 key presses", Effect.replicateEffect(ui.press("x"), 100))
    yield* ui.press("c", { ctrl: true })
    yield* llm.serve((_, index) => Stream.make(Llm.text(`Reply ${index}.`)))
    const turn = (n: number) => lap(Effect.andThen(ui.submit(`Turn ${n}`), ui.waitFor(`Reply ${n}.`, patient)))
    const turns = yield* Effect.forEach(
      Array.from({ length: 200 }, (_, n) => n),
      (n) => Effect.tap(turn(n), ui.settle(patient)),
    )
    show("API: a turn, of the first 20 of 200", median(turns.slice(0, 20)))
    show("API: a turn, of the last 20", median(turns.slice(-20)))
  }),
)

await use({}, ({ ui, llm }) =>
  Effect.gen(function* () {
    yield* measure("API: a paste of 1 MB", ui.paste("Forty characters of plain pasted text. \n".repeat(25_000)))
    yield* measure("API: its way to the model", Effect.andThen(ui.enter(), llm.send(Llm.text("Fine."))))
  }),
)

for (const name of ["shell", "webfetch"] as const) {
  await use({ tools: [name] }, ({ ui, llm, tools }) =>
    Effect.gen(function* () {
      const calls = yield* tools.control(name)
      const input = (n: number) =>
        name === "shell" ? { command: `job ${n}` } : { url: `https://example.invalid/${n}` }
      yield* llm.queue(...Array.from({ length: 50 }, (_, n) => Llm.toolCall({ name, input: input(n) })))
      const round = ui
        .submit("Go")
        .pipe(
          Effect.andThen(Effect.replicateEffect(calls.take(), 50)),
          Effect.flatMap(Effect.forEach((call) => call.succeed({ output: "done" }))),
          Effect.andThen(llm.send(Llm.text("Fine."))),
        )
      yield* measure(`API: 50 simulated ${name} calls, all open at once`, round)
    }),
  )
}

const send =
  (...args: Array<string>) =>
  (): Promise<number> =>
    timed(() => drive("send", "--name", "wide", ...args))
await drive("start", "--name", "wide", "--cols", "400", "--rows", "120")
try {
  const reply = {
    outputs: [{ type: "text", text: "Some **bold** words, some `code`, and more. ".repeat(900), delay: 0 }],
  }
  await send(
    "--command.llm.queue",
    JSON.stringify(reply),
    "--command.ui.submit",
    '{"text":"Fill it"}',
    "--command.ui.settle",
  )()
  const looks = await sideBySide(
    9,
    Object.fromEntries(["text", "capture", "state", "screenshot"].map((what) => [what, send(`--command.ui.${what}`)])),
  )
  for (const [what, ms] of Object.entries(looks)) show(`shell: ui.${what} of a full 400x120 screen`, ms)
  writeFileSync(join(scratch, "paste.json"), JSON.stringify({ text: "A line of pasted text.\n".repeat(43_500) }))
  show("shell: ui.paste of 1 MB", await send("--command.ui.paste", `@${join(scratch, "paste.json")}`)())
} finally {
  await drive("stop", "--name", "wide")
}

const names = Array.from({ length: 8 }, (_, n) => `many-${n}`)
try {
  show("shell: 8 starts at once", await timed(() => Promise.all(names.map((name) => drive("start", "--name", name)))))
  show("shell: list of 8", await timed(() => drive("list")))
} finally {
  show("shell: prune --force of 8", await timed(() => drive("prune", "--force")))
}
