import { existsSync } from "node:fs"
import { join } from "node:path"
import { Llm } from "@drive/llm"
import { describe, expect, test } from "vitest"
import { allEnd, eventually, family } from "../../../test/support/processes.ts"
import { useWorld } from "./support.ts"
import { versions } from "./world.ts"

const prompt = `--héllo 日本 😀 "quoted" $(touch spliced)\nsecond line`

/** What every transport must do alike. */
export const describeTransports = (generation) =>
  describe.each(["serve", "acp", "run"])(`%s on v${generation}`, (transport) => {
    const world = useWorld(generation)
    const { shell, write, read, subagent } = world.tools
    const task = (args, options) => world.json(["task", "--transport", transport, ...args], options)
    const shellName = generation === 1 ? "bash" : "shell"
    let first

    test("gives the answer, the files changed and the tokens, and holds a subagent to the rules", async () => {
      world.write("untouched.txt", "dirty before the job")
      await world.queue(
        [Llm.text("Working."), write("a b.txt", "A"), shell("echo B > b.txt"), Llm.usage({ input: 100, output: 10 })],
        [subagent("Part"), Llm.usage({ input: 20, output: 0 })],
        [shell("touch inner"), Llm.usage({ input: 3, output: 0 })],
        // There a refusal ends the subagent's turn.
        ...(transport === "acp" && generation === 2 ? [] : [[Llm.text("Inner"), Llm.usage({ input: 0, output: 0 })]]),
        [Llm.reasoning("Hm"), Llm.text("Both files are written."), Llm.usage({ input: 200, output: 5, cacheRead: 50 })],
      )
      first = await task(["--wait", "--model", "sim/large", "--directory", "files"], { input: prompt, cwd: world.home })
      expect(first).toMatchObject({ code: 0, status: "completed", opencode: { version: versions[generation] } })
      expect(first.result).toEqual({
        answer: "Both files are written.",
        files: ["a b.txt", "b.txt"],
        tokens: { input: 323, output: 15, reasoning: 0, cacheRead: 50, cacheWrite: 0 },
        refused: [{ action: shellName, resources: ["touch inner"] }],
      })
      expect(await world.lastRequest()).toMatchObject({ lastUserMessage: prompt, model: "large" })
      expect(world.read("a b.txt") + world.read("b.txt")).toBe("AB\n")
    })

    test("continues a session, and refuses what the rules would ask about", async () => {
      await world.queue([shell("touch refused")])
      const job = await world.json(["task", "--wait", "--continue", first.id, "/usr is a path"], { cwd: world.home })
      expect(job).toMatchObject({ status: "completed", sessionID: first.sessionID, request: { transport } })
      expect(job.result.refused).toEqual([{ action: shellName, resources: ["touch refused"] }])
      expect(job.result.files).toEqual([])
      expect(existsSync(join(world.cwd, "refused"))).toBe(false)
      const { model, body, lastUserMessage } = await world.lastRequest()
      expect([model, lastUserMessage]).toEqual(["large", expect.stringContaining("/usr is a path")])
      expect(JSON.stringify(body)).toContain("Both files are written.")
    })

    test("approves with --auto, and cancel stops the model's stream and a running command", async () => {
      const sleeper = shell("touch approved; echo $$ > pid; exec sleep 300")
      await world.queue([sleeper, subagent("Think")], [Llm.text("Half"), Llm.gate("open")])
      const { id } = await task(["--auto", "Go"])
      await world.reached("open")
      await eventually(() => existsSync(join(world.cwd, "pid")) && world.read("pid")).toMatch(/\d\n/)
      const job = await world.json(["cancel", id])
      expect(job).toMatchObject({
        code: 0,
        status: "cancelled",
        result: { answer: "", files: ["approved", "pid"], refused: [] },
      })
      await world.held(0)
      await allEnd([job.pid, Number(world.read("pid"))])
    })

    test("a review can only read, within the user's rules, and a model error fails it", async () => {
      world.write("secret.txt", "hidden words")
      await world.queue(
        [
          read("untouched.txt"),
          read("secret.txt"),
          write("no.txt", ""),
          shell("echo > no.txt"),
          Llm.usage({ input: 7, output: 1 }),
        ],
        [Llm.error({ status: 400, message: "Out of credit" })],
      )
      const job = await world.json(["review", "--wait", "--transport", transport])
      expect(job).toMatchObject({ code: 1, status: "failed", error: expect.stringContaining("Out of credit") })
      expect(job.result.tokens).toMatchObject({ input: 7, output: 1 })
      const { tools, body } = await world.lastRequest()
      expect(tools.filter((name) => name !== "skill").toSorted()).toEqual(["glob", "grep", "read"])
      expect(JSON.stringify(body)).toContain("dirty before the job")
      expect(JSON.stringify(body)).not.toContain("hidden words")
      expect(existsSync(join(world.cwd, "no.txt"))).toBe(false)
    })

    test("an unknown agent is an error, not the default agent", async () => {
      const job = await task(["--wait", "--agent", "plna", "Go"])
      expect(job).toMatchObject({ code: 1, status: "failed", error: expect.stringContaining("plna") })
    })

    // `acp` and `run` start OpenCode alike, so each generation tries one of them.
    if (transport !== (generation === 1 ? "acp" : "run"))
      test("a running command ends when the process that owns OpenCode is killed", async () => {
        await world.queue([shell("echo $$ > .git/pid; exec sleep 300")])
        const { id, pid } = await task(["Go"])
        await eventually(() => existsSync(join(world.cwd, ".git/pid")) && world.read(".git/pid")).toMatch(/\d\n/)
        const processes = family(transport === "serve" ? world.keepers()[0] : pid)
        expect(processes).toContain(Number(world.read(".git/pid")))
        process.kill(processes[0], "SIGKILL")
        expect(await world.json(["result", id, "--wait"])).toMatchObject({ status: "failed" })
        await allEnd(processes)
      })
  })
