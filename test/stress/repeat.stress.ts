import { spawn } from "node:child_process"
import { availableParallelism } from "node:os"
import { expect, onTestFinished, test } from "vitest"
import { cli } from "../support/cli.ts"
import { scratch } from "../support/files.ts"

const program = `import { Effect } from "effect"
import { Llm, OpenCodeDriver } from "opencode-drive"

export default OpenCodeDriver.use({ project: { git: true, files: { "notes.md": "One note\\n" } } }, ({ ui, llm }) =>
  Effect.gen(function* () {
    yield* llm.queue(Llm.text("There is one note."))
    yield* ui.submit("Read notes.md")
    yield* ui.waitFor("There is one note.")
    yield* ui.screenshot("reply")
  }),
)
`

test("a program with default deadlines passes 50 runs of 50, with every core busy", async () => {
  for (let core = 0; core < availableParallelism(); core++) {
    const spinner = spawn(process.execPath, ["-e", "const end = Date.now() + 1_800_000; while (Date.now() < end);"])
    onTestFinished(() => void spinner.kill())
  }
  const cwd = scratch({ "drive.ts": program })
  for (let run = 0; run < 50; run++) expect(await cli(["run", "drive.ts"], { cwd })).toMatchObject({ code: 0 })
})
