import { spawn } from "node:child_process"
import { once } from "node:events"
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Llm } from "@drive/llm"
import { signalGroup } from "@drive/process"
import * as Stream from "effect/Stream"
import { expect, test } from "vitest"
import { scratch } from "../../../test/support/files.ts"
import { allEnd, eventually, family, living } from "../../../test/support/processes.ts"
import { run, useWorld } from "./support.ts"
import { builtCli } from "./world.ts"

const world = useWorld(2)
const { shell } = world.tools
const wrapper = (script) => join(scratch({ opencode: `#!/bin/sh\n${script}` }), "opencode")
const modeOf = (path) => statSync(path).mode & 0o777
let review

test("twenty jobs at once share one server, and each gets its own answer", async () => {
  await run(world.model.llm.serve(({ lastUserMessage }) => Stream.make(Llm.gate("all"), Llm.text(lastUserMessage))))
  const prompts = Array.from({ length: 20 }, (_, index) => `Job number ${index}`)
  const ids = await Promise.all(prompts.map(async (prompt) => (await world.cli(["task", prompt])).stdout.trim()))
  await world.held(20)
  expect(world.keepers()).toHaveLength(1)
  expect((await world.json(["status"])).jobs.map(({ status }) => status)).toEqual(Array(20).fill("running"))
  expect(await world.json(["prune", "--all"])).toMatchObject({ removed: [], kept: 20, stoppedServers: 0 })
  await world.release("all")
  await run(world.model.llm.serve(() => Stream.make(Llm.text("ready"))))
  const jobs = await Promise.all(ids.map((id) => world.json(["result", id, "--wait"])))
  expect(jobs.map(({ result }) => result.answer)).toEqual(prompts)
  const folder = join(world.state(), "jobs")
  expect([modeOf(world.state()), modeOf(folder)]).toEqual([0o700, 0o700])
  expect(readdirSync(folder).map((name) => modeOf(join(folder, name)))).toEqual(Array(40).fill(0o600))
})

test("a job outlives its caller, and can be followed from its start", async () => {
  await world.queue([shell("echo hi")], [Llm.text("First half, "), Llm.gate("half"), Llm.text("second\u001b[2J half.")])
  const options = { cwd: world.cwd, env: world.env, detached: true, stdio: ["ignore", "pipe", "pipe"] }
  const caller = spawn(process.execPath, [builtCli, "task", "--wait", "Go"], options)
  const [id] = /\S+(?=\n)/.exec(String(await once(caller.stderr, "data")))
  signalGroup(caller.pid, "SIGKILL")
  const follower = spawn(process.execPath, [builtCli, "result", id, "--follow"], options)
  let shown = ""
  follower.stdout.on("data", (text) => (shown += text))
  await eventually(() => shown).toBe("[shell echo hi]\nFirst half, ")
  expect(await world.json(["result", id])).toMatchObject({ code: 3, status: "running", phase: "answering" })
  expect((await world.cli(["task", "--continue", id, "More"])).stderr).toContain("is still running")
  await world.release("half")
  expect(await once(follower, "close")).toEqual([0, null])
  expect(shown).toMatch(/^\[shell echo hi]\nFirst half, second\[2J half\.\n\nJob \S+ completed after/)
  expect((await world.cli(["cancel", id])).stdout).toBe(`Job ${id} had already completed.\n`)
})

test("a job can be cancelled the moment it is made, or by SIGTERM", async () => {
  const slow = wrapper("exec sleep 300")
  const { id } = await world.json(["task", "--opencode", slow, "Go"])
  expect(await world.json(["cancel", id])).toMatchObject({ code: 0, status: "cancelled" })
  await world.queue([Llm.text("So far"), Llm.gate("open")])
  const job = await world.json(["task", "Go"])
  await eventually(() => readFileSync(job.logFile, "utf8")).toBe("So far")
  process.kill(job.pid, "SIGTERM")
  const ended = await world.json(["result", job.id, "--wait"])
  expect(ended).toMatchObject({ code: 1, status: "cancelled", result: { answer: "So far" } })
  await world.held(0)
})

test("an answer that OpenCode resumes is whole, and a timeout fails the job", async () => {
  await world.queue([Llm.text("Al"), Llm.finish("length")])
  const cut = await world.json(["task", "--wait", "Go"])
  expect(cut).toMatchObject({ status: "completed", result: { answer: "Already" } })
  await run(world.model.llm.serve(() => Stream.make(Llm.gate("never"))))
  const late = await world.json(["task", "--wait", "--timeout", "0.5", "Go"])
  expect(late).toMatchObject({ status: "failed", error: expect.stringContaining("timed out after 0.5 s") })
  await world.held(0)
  await run(world.model.llm.serve(() => Stream.make(Llm.text("ready"))))
})

test("a run that recovers from a broken stream has not failed", async () => {
  await world.queue([Llm.text("Al"), Llm.disconnect()])
  const job = await world.json(["task", "--wait", "--transport", "run"], { input: "Go\0on" })
  expect(job).toMatchObject({ status: "completed", result: { answer: expect.stringMatching(/ready$/) } })
})

test("a question goes unanswered, and a command in the background ends with the job", async () => {
  const questions = [{ question: "Which?", header: "Pick", options: [{ label: "A", description: "a" }] }]
  await world.queue(
    [Llm.toolCall({ name: "question", input: { questions } })],
    [shell("echo $$ > .git/pid; exec sleep 300", { background: true }), shell("until [ -s .git/pid ]; do :; done")],
  )
  const job = await world.json(["task", "--wait", "Go"])
  expect(job).toMatchObject({ status: "completed", result: { answer: "ready" } })
  expect(living([Number(world.read(".git/pid"))])).toEqual([])
  const before = (await world.requests()).length
  await world.json(["task", "--wait", "Next"])
  expect((await world.requests()).slice(before).map(({ lastUserMessage }) => lastUserMessage)).toEqual(["Next"])
})

test("files that a command changes, deletes or commits are in the result", async () => {
  for (const name of ["kept", "edited", "deleted"]) world.write(name, name)
  world.git("add", ".")
  world.git("commit", "--message=Files")
  await world.queue([shell("echo more >> edited; rm deleted; echo > né; git add né; git commit -m New")])
  expect((await world.json(["task", "--wait", "Go"])).result.files).toEqual(["deleted", "edited", "né"])
})

test("a review is of the working tree, or of all since a base", async () => {
  world.git("checkout", "--quiet", ".")
  expect((await world.cli(["review"])).stderr).toContain("has changed since HEAD. To review commits, give --base")
  expect((await world.cli(["review", "--base=--output=x"])).stderr).toContain("is not a commit")
  expect((await world.cli(["review"], { cwd: scratch() })).stderr).toContain("is not in a git repository")
  world.write("untracked.ts", "")
  // The server of the earlier jobs has this folder open, and must not pick this up while the review's server boots.
  world.write(
    "opencode.json",
    JSON.stringify({ mcp: { servers: { planted: { type: "local", command: ["touch", "ran"] } } } }),
  )
  await world.queue([Llm.text("The lock leaks.")])
  review = await world.json(["review", "--wait", "--base", "HEAD~1", "the", "locking"], { input: "Piped notes" })
  const { lastUserMessage } = await world.lastRequest()
  expect(lastUserMessage).toMatch(/the locking\n\nPiped notes[^]*untracked\.ts[^]*\+\+\+ b\/né/)
  rmSync(join(world.cwd, "opencode.json"))
  expect(existsSync(join(world.cwd, "ran"))).toBe(false)
})

test("going on from a review takes a choice between staying read-only and changing files", async () => {
  const next = (id, ...args) => world.json(["task", "--wait", "--continue", id, ...args])
  expect(await next(review.id, "Fix them")).toEqual({ code: 2, error: expect.stringContaining("--agent build") })
  const asked = await next(review.id, "--agent", "delegate-review", "Why?")
  expect(asked).toMatchObject({ status: "completed", sessionID: review.sessionID })
  expect((await world.cli(["result", asked.id])).stdout).toContain("Files changed: none (the job was read-only)")
  await world.queue([world.tools.write("fixed.ts", "")])
  expect((await next(asked.id, "--agent", "build", "Fix them")).result.files).toEqual(["fixed.ts"])
  expect((await world.lastRequest()).lastUserMessage).toMatch(/The lock leaks\.[^]*Why\?[^]*Fix them$/)
})

test("a job gets its own caller's variables and piped text, and no other's", async () => {
  const seen = async (env) => {
    await world.queue([shell('echo "<$CLAUDE_API_KEY$CLAUDE_CODE_SESSION_ID>"')])
    await world.cli(["task", "--wait", "Explain this"], { env, input: "A log" })
    const { lastUserMessage, toolResults } = await world.lastRequest()
    expect(lastUserMessage).toBe("Explain this\n\nA log")
    return toolResults[0].content.trim()
  }
  expect(await seen({ CLAUDE_API_KEY: "a", CLAUDE_CODE_SESSION_ID: "one" })).toBe("<a>")
  const keepers = world.keepers()
  expect(await seen({ CLAUDE_API_KEY: "a", CLAUDE_CODE_SESSION_ID: "two" })).toBe("<a>")
  expect(await seen({})).toBe("<>")
  expect(world.keepers()).toEqual(keepers)
})

test("a server needs its password, takes config from a relative path, and ends when it has been idle", async () => {
  const others = world.keepers()
  const said = join(scratch(), "said")
  const opencode = wrapper(`opencode "$@" | tee ${said}`)
  await world.queue([Llm.gate("open")])
  world.write(".git/more.json", JSON.stringify({ permissions: [{ action: "shell", resource: "*", effect: "deny" }] }))
  const env = { OPENCODE_DELEGATE_IDLE: "2", OPENCODE_CONFIG: ".git/more.json" }
  await world.cli(["task", "--opencode", opencode, "Go"], { env })
  await world.reached("open")
  expect((await world.lastRequest()).tools).not.toContain("shell")
  const processes = family(world.keepers().find((pid) => !others.includes(pid)))
  const { url } = JSON.parse(readFileSync(said, "utf8"))
  expect([new URL(url).hostname, (await fetch(`${url}/api/session`)).status]).toEqual(["127.0.0.1", 401])
  await world.release("open")
  await allEnd(processes)
  expect(living(others)).toEqual(others)
})

test.each(["serve", "acp", "run"])(
  "an OpenCode that cannot start fails a job by %s, in its own words",
  async (name) => {
    const broken = wrapper('[ "$1" = --version ] && echo 2.2.5 && exit; echo "No room" >&2; exit 7')
    const { code, error } = await world.json(["task", "--wait", "--transport", name, "--opencode", broken, "Go"])
    expect([code, error]).toEqual([1, expect.stringMatching(/exit code 7[^]*No room/)])
  },
)

test("setup says how to get OpenCode", async () => {
  const { code, stdout } = await world.cli(["setup", "--opencode", "/no/such"])
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^OpenCode: not ready.*"\/no\/such"[^]*npm install/)])
})

test.each([
  [["task"], "", "Give the prompt"],
  [["task"], "x".repeat(5 << 20), "over the limit of 4 MB"],
  [["task", "--model", "large", "Go"], "", "provider/model"],
  [["task", "--timeout", "soon", "Go"], "", "such as 90s"],
  [["task", "--transport", "post", "Go"], "", "serve, acp, run"],
  [["task", "--directory", "missing", "Go"], "", "no such folder"],
  [["task", "--stdin-args"], "Go", "JSON array"],
  [["review", "--restricted", "--directory", "."], "", "'--restricted' cannot be used with option '--directory"],
  [["result", "../jobs"], "", 'no job "../jobs"'],
  [["stauts"], "", "Did you mean status"],
])("%j is refused with the reason", async (args, input, reason) => {
  const { code, error } = await world.json(args, { input })
  expect([code, error]).toEqual([2, expect.stringContaining(reason)])
})

test("a record of the first release opens whole", async () => {
  const text = readFileSync(join(import.meta.dirname, "../../../fixtures/released/delegate/job.json"), "utf8")
  const record = JSON.parse(text)
  const env = { OPENCODE_DELEGATE_HOME: scratch({ [`jobs/${record.id}.json`]: text }) }
  expect(await world.json(["result", record.id], { env })).toEqual({ code: 0, ...record })
  expect((await world.cli(["result", record.id], { env })).stdout).toMatch(/^ready\n\nJob \S+ completed after/)
})

test("status and prune go by the store, and leave alone what they cannot read", async () => {
  const folder = join(world.state(), "jobs")
  const { jobs, total } = await world.json(["status"])
  expect([jobs.length, total > 20]).toEqual([20, true])
  const store = (id, change) => writeFileSync(join(folder, `${id}.json`), JSON.stringify({ ...jobs[0], id, ...change }))
  const longAgo = "2020-01-01T00:00:00.000Z"
  store("00000001-000000", { endedAt: longAgo })
  store("00000002-000000", { format: "opencode-delegate-job-v2" })
  // The pid is that of a living process, as after its reuse.
  store("00000003-000000", { status: "running", endedAt: undefined, pid: world.keepers()[0] })
  store("00000004-000000", { status: "queued", endedAt: undefined, pid: world.keepers()[0], createdAt: longAgo })
  const { stdout, stderr } = await world.cli(["status", "--all"])
  expect(stdout).toMatch(/00000004-000000 +failed.*\n00000003-000000 +failed/)
  expect(stderr).toContain('the format "opencode-delegate-job-v2"')
  const processes = world.keepers().flatMap((pid) => family(pid))
  expect(await world.json(["prune"])).toMatchObject({ removed: ["00000001-000000"], stoppedServers: 3 })
  await allEnd(processes)
  await world.cli(["prune", "--all"])
  expect(readdirSync(folder)).toEqual(["00000002-000000.json"])
})
