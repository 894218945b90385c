import { writeFileSync } from "node:fs"
import { Llm } from "@drive/llm"
import { describe, expect, test } from "vitest"
import { scratch } from "../../../test/support/files.ts"
import { allEnd, family } from "../../../test/support/processes.ts"
import { useWorld } from "./support.ts"

/** What the shared server must do on either generation. */
export const describeServer = (generation) =>
  describe(`the shared server on v${generation}`, () => {
    const world = useWorld(generation)
    const { shell } = world.tools
    let keeper

    test("transfer makes a session that holds the summary, without asking the model", async () => {
      const job = await world.json(["transfer"], { input: "The parser is half done." })
      expect(job.command).toBe(`cd ${world.cwd} && opencode --session ${job.sessionID}`)
      expect(await world.requests()).toEqual([])
      ;[keeper] = world.keepers()
      const next = await world.json(["task", "--wait", "--continue", job.id, "Finish it"])
      expect(next.result.answer).toBe("ready")
      expect(JSON.stringify((await world.lastRequest()).body)).toMatch(/The parser is half done\..*Finish it/)
    })

    test("setup says that all is well, or how to fix the model", async () => {
      const { code, stdout } = await world.cli(["setup"])
      expect([code, stdout]).toEqual([
        0,
        expect.stringMatching(/^OpenCode: ok, \d.*\nModel: ok, sim\/small answers\n$/),
      ])
      await world.queue([Llm.error({ status: 401, message: "Wrong key" })])
      const { checks } = await world.json(["setup"])
      expect(checks[1]).toMatchObject({ ok: false, detail: expect.stringContaining("Wrong key") })
      expect(checks[1].fix).toContain("auth login")
      const unknown = await world.cli(["setup", "--model", "sim/larg"])
      expect([unknown.code, unknown.stdout]).toEqual([1, expect.stringContaining('Did you mean "sim/large"?')])
    })

    test("the turn goes on after several refusals at once", async () => {
      const names = ["touch x", "touch y", "touch z"]
      await world.queue(names.map((name) => shell(name)))
      const { result } = await world.json(["task", "--wait", "Go"])
      expect([result.answer, result.refused.flatMap(({ resources }) => resources).toSorted()]).toEqual(["ready", names])
    })

    test("an answer that a content filter stops is a failure", async () => {
      await world.queue([Llm.text("Well"), Llm.finish("content-filter")])
      expect(await world.json(["task", "--wait", "Go"])).toMatchObject({ code: 1, status: "failed" })
    })

    test("a killed worker's job is failed, and its turn stops", async () => {
      await world.queue([Llm.gate("open")])
      const { id, pid } = await world.json(["task", "Go"])
      await world.reached("open")
      const waiting = world.json(["result", id, "--wait"])
      process.kill(pid, "SIGKILL")
      expect(await waiting).toMatchObject({ code: 1, status: "failed", error: expect.stringContaining("was killed") })
      await world.held(0)
      expect(world.keepers()).toEqual([keeper])
    })

    test("a rule added to the config binds the next job in any folder, and the old server ends", async () => {
      const old = family(keeper)
      const rule =
        generation === 1
          ? { permission: { bash: "ask" } }
          : { permissions: [{ action: "shell", resource: "*", effect: "ask" }] }
      writeFileSync(world.configFile, JSON.stringify({ ...world.config, ...rule }))
      await world.queue([shell("mkdir made")])
      const { result } = await world.json(["task", "--wait", "Go"], { cwd: scratch() })
      expect(result.refused).toMatchObject([{ resources: ["mkdir made"] }])
      await allEnd(old)
    })
  })
