import { OpenCodeDriver } from "@drive/driver"
import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import { listed, ok, start } from "../support/cli.ts"
import { scratch } from "../support/files.ts"
import { allEnd, eventually, family } from "../support/processes.ts"
import { descriptors, filesIn } from "./support.ts"

test("200 starts and stops leave no process and no folder", async () => {
  const options = { env: { OPENCODE_DRIVE_HOME: scratch(), TMPDIR: scratch() } }
  for (let cycle = 0; cycle < 200; cycle++) {
    await ok(["start", "--name", "cycle"], options)
    const processes = family((await listed("cycle", options)).pid)
    await ok(["stop", "--name", "cycle"], options)
    await allEnd(processes)
  }
  expect(Object.values(options.env).flatMap(filesIn)).toEqual([])
})

test("restarts of an instance, and runs in one process, leave no descriptor and no child", async () => {
  const { pid } = await start("again")
  const once = () =>
    Promise.all([ok(["restart", "--name", "again"]), Effect.runPromise(OpenCodeDriver.use(({ ui }) => ui.type("x")))])
  const counts = () => [descriptors(pid), family(pid).length, descriptors(process.pid)]
  await once()
  const before = counts()
  for (let cycle = 0; cycle < 20; cycle++) await once()
  await eventually(() => counts().map((count, at) => Math.max(0, count - before[at]))).toEqual([0, 0, 0])
})
