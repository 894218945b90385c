import { renameSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { cli, listed, ok, send, start } from "../../../test/support/cli.ts"
import { scratch } from "../../../test/support/files.ts"
import { allEnd, eventually, family } from "../../../test/support/processes.ts"

const script = (from) => `import { Effect } from "effect"
import { defineScript } from "opencode-drive"
import { word } from "${from}"
export default defineScript({
  run: ({ ui }) => Effect.andThen(ui.type(word), Effect.sync(() => console.log("Typed " + word))),
})`

/** Saves as most editors do: a new file, renamed over the old. */
function save(path, text) {
  writeFileSync(`${path}~`, text)
  renameSync(`${path}~`, path)
}

test("--watch reruns a script when it or an import changes, and comes back from a broken save", async () => {
  const folder = scratch({ "drive.ts": script("./lib/word.ts"), "lib/word.ts": 'export const word = "one"' })
  const { pid } = await start("watched", ["--script", join(folder, "drive.ts"), "--watch"])
  const log = () => ok(["logs", "--name", "watched", "--source", "script"])

  writeFileSync(join(folder, "unrelated.ts"), "")
  save(join(folder, "lib/word.ts"), 'export const word = "two"')
  await eventually(log).toContain("Typed two")

  save(join(folder, "drive.ts"), script("./later.ts"))
  await eventually(() => listed("watched")).toMatchObject({ status: "failed" })
  expect(await log()).toContain("later.ts")
  writeFileSync(join(folder, "later.ts"), 'export const word = "three"')
  await eventually(log).toMatch(/Typed three\nThe script has finished.$/)
  expect((await log()).match(/Typed \w+/g)).toEqual(["Typed one", "Typed two", "Typed three"])
  expect((await send("watched", "ui.text"))[0]).toContain("three")

  const processes = family(pid)
  await ok(["stop", "--name", "watched"])
  await allEnd(processes)
})

test("--watch with nothing to watch is refused", async () => {
  const { code, stderr } = await cli(["start", "--name", "idle", "--watch"])
  expect([code, stderr]).toEqual([2, expect.stringContaining("--script")])
})
