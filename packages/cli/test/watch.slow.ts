import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { fetchRelease, pinnedVersion } from "@drive/opencode"
import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import { cli, listed, ok, send, start, waitFor } from "../../../test/support/cli.ts"
import { scratch } from "../../../test/support/files.ts"
import { allEnd, eventually, family, severalBoots } from "../../../test/support/processes.ts"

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

test(
  "--watch reruns a script when it or an import changes, and comes back from a broken save",
  severalBoots,
  async () => {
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
  },
)

test("--watch restarts when the sources of a script's checkout change, new folders too, and for nothing else", async () => {
  // This stands in for Bun: it notes which source a server was launched from, and runs the release.
  const bun = `#!/bin/sh
until [ -f "$1" ]; do shift; done; entry=$1; shift
[ "$1" = --server ] && ! sh "$(dirname "$entry")/../../tui/app.ts" && exit 1
[ "$1" = serve ] && cat "$entry" >> "$(dirname "$entry")/launches.log"
exec "${await Effect.runPromise(fetchRelease(pinnedVersion))}" "$@"`
  const checkout = scratch({
    "node_modules/.bin/bun": bun,
    "packages/cli/src/index.ts": "1",
    "packages/tui/app.ts": "true",
    "packages/cli/node_modules/library/index.js": "",
  })
  const source = (path) => join(checkout, "packages/cli", path)
  const launches = () => readFileSync(source("src/launches.log"), "utf8")
  const env = { PATH: `${checkout}/node_modules/.bin:${process.env.PATH}` }
  const choosing = `import { Effect, defineScript } from "opencode-drive"
export default defineScript({ opencode: { dev: ${JSON.stringify(checkout)} }, run: () => Effect.void })`
  await start("dev", ["--script", join(scratch({ "s.ts": choosing }), "s.ts"), "--watch"], { env })
  writeFileSync(source("node_modules/library/index.js"), "changed")
  writeFileSync(source("src/.index.ts.swp"), "")
  await send("dev", "ui.settle")

  // An edit to the TUI alone keeps the server and the open session, even through a broken save.
  await send(
    "dev",
    ["llm.queue", { outputs: [{ type: "text", text: "Kept." }] }],
    ["ui.submit", { text: "Hi" }],
    waitFor("Kept."),
  )
  save(join(checkout, "packages/tui/app.ts"), "echo A broken save; false")
  await eventually(() => listed("dev")).toMatchObject({
    status: "failed",
    error: expect.stringContaining("A broken save"),
  })
  save(join(checkout, "packages/tui/app.ts"), "true")
  await eventually(async () => (await cli(["send", "--name", "dev", "--command.ui.text"])).stdout).toContain("Kept.")
  expect([launches(), (await listed("dev")).status]).toEqual(["1", "ready"])

  mkdirSync(source("src/new"))
  save(source("src/index.ts"), "2")
  await eventually(launches).toBe("12")
  writeFileSync(source("src/new/part.tsx"), "")
  await eventually(launches).toBe("122")
  renameSync(source("src/new"), join(checkout, "moved"))
  await eventually(launches).toBe("1222")
  await send("dev", ["ui.type", { text: "Up again" }])
})

test("--watch with nothing to watch is refused", async () => {
  const { code, stderr } = await cli(["start", "--name", "idle", "--watch"])
  expect([code, stderr]).toEqual([2, expect.stringContaining("--script")])
})
