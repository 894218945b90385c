import { execFile } from "node:child_process"
import * as fs from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { Llm } from "@drive/llm"
import { openTerminal } from "@drive/terminal"
import { expect, onTestFailed, test } from "vitest"
import { allEnd, eventually, family } from "../../../test/support/processes.ts"
import { filesystemServer } from "./mcp-server.ts"
import { acquire, call, run, world, writeFiles } from "./support.ts"

const program = fileURLToPath(new URL("../dist/occ.js", import.meta.url))

async function start(files) {
  const place = await world(files)
  const { cwd, home, url, apiKey } = place
  const bare = { PATH: process.env.PATH, HOME: home, TERM: "xterm-256color" }
  const anthropic = { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: apiKey }
  const occ = (args, env = anthropic, stdin = "") => {
    let child
    const ended = new Promise((resolve) => {
      child = execFile(process.execPath, [program, ...args], { cwd, env: { ...bare, ...env } }, (_, stdout, stderr) =>
        resolve({ code: child.exitCode, stdout, stderr }),
      )
    })
    if (stdin !== null) child.stdin.end(stdin)
    return Object.assign(ended, { child })
  }
  const open = async (...args) => {
    const options = { cwd, env: { ...bare, ...anthropic }, viewport: { cols: 100, rows: 120 } }
    const terminal = await acquire(openTerminal([process.execPath, program, ...args], options))
    const screen = () => terminal.screen.text().trimEnd()
    onTestFailed(() => console.log(screen()))
    const shows = (pattern) => run(terminal.until(() => pattern.test(screen()) || undefined))
    const type = async (keys, pattern) => {
      await run(terminal.write(keys))
      if (pattern) await shows(pattern)
    }
    return { shows, type, exit: () => run(terminal.exit) }
  }
  const sessions = () =>
    fs
      .readdirSync(home, { recursive: true })
      .filter((path) => /sessions\/./.test(path))
      .map((path) => join(home, path))
  return { ...place, occ, open, sessions }
}

test("-p prints only the answer, and --continue goes on from it", async () => {
  const { occ, queue, requests, sessions, apiKey } = await start({ "a.txt": "42" })
  expect(await occ(["-c", "-p", "Hi"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no saved conversation"),
  })
  await queue(Llm.text("Looking"), call("Grep", { pattern: "4" }), call("Bash", { command: "touch x" }))
  await queue(Llm.text("It is 42."))
  expect(await occ(["-p", `My key is ${apiKey}`])).toEqual({
    code: 0,
    stdout: "It is 42.\n",
    stderr: expect.stringContaining("no one to ask"),
  })
  await queue(Llm.text("Still 42."))
  const { stdout } = await occ(["--continue", "--json", "-p", "-"], undefined, "And now?")
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).type),
  ).toEqual(["step_start", "text_delta", "usage", "step_end", "done"])
  expect(JSON.stringify((await requests()).at(-1).body.messages)).toMatch(/a\.txt:1:42.*It is 42.*And now\?/)
  const [saved, ...others] = sessions()
  expect([others, fs.statSync(saved).mode & 0o777]).toEqual([[], 0o600])
  expect(fs.readFileSync(saved, "utf8")).toMatch(/My key is \[redacted\].*Still 42/)
  fs.writeFileSync(saved, "{")
  expect((await occ(["-c", "-p", "Hi"])).stderr).toContain(saved)
})

test("-p adds piped text to its prompt, and does not hang on an idle pipe", async () => {
  const { occ, queue, requests } = await start()
  for (const _ of [0, 1, 2]) await queue(Llm.text("Done"))
  const idle = occ(["-p", "Alone"], undefined, null)
  await occ(["-p", "Explain this"], undefined, "a log\n")
  await occ(["-p", "And this", "-"], undefined, "more")
  expect(await idle).toMatchObject({ code: 0, stderr: expect.stringContaining("Nothing came on standard input") })
  const prompts = (await requests()).map(({ lastUserMessage }) => lastUserMessage)
  expect(prompts.toSorted()).toEqual(["Alone", "And this\n\nmore", "Explain this\n\na log\n"])
})

test("--continue stays with the conversation's own server and model, unless a flag names another", async () => {
  const { occ, queue, requests, url, apiKey } = await start()
  const local = await world()
  const elsewhere = { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: apiKey, OCC_MODEL: "claude-x" }
  const both = { ...elsewhere, OPENAI_BASE_URL: `${local.url}/v1`, OPENAI_API_KEY: local.apiKey }
  for (const _ of [0, 1]) await local.queue(Llm.text("Local"))
  await occ(["-m", "llama3", "-p", "Private"], both)
  expect((await occ(["-c", "-p", "More"], both)).stdout).toBe("Local\n")
  expect((await local.requests()).map(({ model }) => model)).toEqual(["llama3", "llama3"])
  // The local server would take this key, but it is now set for another.
  const moved = await occ(["-c", "-p", "More"], { ...both, OPENAI_BASE_URL: `${url}/v1` })
  expect(moved.stderr).toMatch(/so it is not sent.*401/s)
  expect(await requests()).toEqual([])
  await queue(Llm.text("Moved"))
  expect((await occ(["-c", "-m", "claude-y", "-p", "More"], both)).stdout).toBe("Moved\n")
})

test("a refused prompt is told why, and is not saved", async () => {
  const { occ, queue } = await start()
  await queue(Llm.finish("content-filter"))
  expect(await occ(["-p", "Bad"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("simulated model declined"),
  })
  await queue(Llm.text("Fine"))
  expect((await occ(["-c", "-p", "Good"])).stdout).toBe("Fine\n")
})

test("a conversation and a memory of the first release open whole", async () => {
  const { occ, queue, requests, sessions, url, apiKey } = await start()
  await queue(Llm.text("Hi"))
  await occ(["-p", "Hi"])
  const [own] = sessions()
  fs.rmSync(own)
  fs.cpSync(new URL("../../../fixtures/released/occ", import.meta.url), join(own, "../.."), { recursive: true })
  const { messages, usage } = JSON.parse(fs.readFileSync(sessions()[0], "utf8"))
  const two = { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: apiKey, OPENAI_BASE_URL: `${url}/v1` }
  expect((await occ(["-c", "-p", "More"], two)).stderr).toContain("Name its model with --model")
  await queue(call("Memory", { action: "read", name: "tabs" }))
  await queue(Llm.text("Tabs"))
  expect((await occ(["-c", "-p", "More"])).stdout).toBe("Tabs\n")
  const { body, toolResults } = (await requests()).at(-1)
  expect(JSON.stringify(body)).toMatch(/Indent with tabs.*What is in a\.txt.*1\\tone.*It has two lines/)
  expect(toolResults[0].content).toContain("The user wants tabs, never spaces.")
  const saved = JSON.parse(fs.readFileSync(sessions()[0], "utf8"))
  expect([saved.messages.slice(0, messages.length), saved.usage]).toEqual([messages, usage])
})

test("--continue keeps what another process has added since", async () => {
  const { occ, open, queue, sessions } = await start()
  for (const text of ["One", "Two"]) await queue(Llm.text(text))
  await occ(["-p", "First"])
  const { shows, type } = await open("-c")
  await shows(/Continuing.*\n>$/)
  const [shared] = sessions()
  fs.writeFileSync(shared, fs.readFileSync(shared, "utf8").replace("One", "One, and more"))
  await type("Second\r", /Two\n>$/)
  expect(fs.readFileSync(shared, "utf8")).toContain("and more")
})

test("the environment overrides a config file that was saved by hand", async () => {
  const { occ, queue, requests, home, cwd, url, apiKey } = await start()
  writeFiles(home, { ".bashrc": `export ANTHROPIC_API_KEY=${apiKey}` })
  const settings = {
    provider: "anthropic",
    model: "claude-x",
    permissions: "bypass",
    anthropicApiKey: apiKey,
    anthropicBaseUrl: url,
  }
  const hooks = {
    beforeTool: [{ tools: ["Bash"], command: "! grep -o forbidden" }],
    afterTool: [{ command: "{ cat; env; } > seen; echo Checked; exit 1" }],
  }
  writeFiles(home, { ".occ/config.json": `\uFEFF// Mine\r\n${JSON.stringify({ ...settings, hooks }).slice(0, -1)},}` })
  await queue(
    call("Bash", { command: "cat ~/.occ/config.json | grep -o '\"sk-[^\"]*'" }),
    call("Bash", { command: "echo forbidden" }),
  )
  for (const _ of [0, 1]) await queue(Llm.text("Done"))
  expect((await occ(["-p", "Hi"], {})).code).toBe(0)
  expect(
    (await occ(["-p", "Hi"], { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: apiKey, OCC_MODEL: "llama3" })).code,
  ).toBe(0)
  const [, first, second] = await requests()
  expect(first).toMatchObject({
    model: "claude-x",
    toolResults: [
      { content: '"[redacted]\n\n\nA hook says: Checked' },
      { content: "A hook refused this call: forbidden" },
    ],
  })
  expect(fs.readFileSync(join(cwd, "seen"), "utf8")).not.toContain(apiKey)
  expect(second).toMatchObject({ model: "llama3", body: { stream_options: { include_usage: true } } })
})

test("a mistake is named, with a failing exit code", async () => {
  const { occ, home, queue } = await start()
  const fails = async (ended, code, words) =>
    expect(await ended).toMatchObject({ code, stderr: expect.stringContaining(words) })
  await fails(occ(["--nope"]), 2, "--nope")
  await fails(occ(["--json"]), 2, "needs -p")
  await fails(occ([], {}, "/exit"), 1, "Set ANTHROPIC_API_KEY or OPENAI_API_KEY")
  await queue(Llm.error({ status: 404, message: "No such model" }))
  expect(await occ(["--json", "-p", "Hi"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/"type":"error".*No such model/),
  })
  writeFiles(home, {
    ".occ/config.json":
      '{"permissions": "yes", "modle": "x", "hooks": {"beforeTool": [{"tools": ["bash"], "command": "false"}]}}',
  })
  expect((await occ(["-p", "Hi"])).stderr).toMatch(/config\.json: permissions: .*"bypass".*no tool "bash".*modle/)
})

test("SIGTERM ends -p, and the conversation is saved", async () => {
  const { occ, queue, reached, sessions } = await start()
  await queue(Llm.gate("never"))
  const ended = occ(["-p", "Remember me"])
  await reached("never")
  ended.child.kill("SIGTERM")
  expect((await ended).code).toBe(143)
  expect(fs.readFileSync(sessions()[0], "utf8")).toContain("Remember me")
})

test("SIGKILL leaves neither a command nor an MCP server", async () => {
  const { occ, queue, home, cwd } = await start()
  writeFiles(home, { ".occ/mcp.json": JSON.stringify({ servers: [filesystemServer(cwd)] }) })
  await queue(call("Bash", { command: "touch started; sleep 600" }))
  const { child } = occ(["--bypass-permissions", "-p", "Wait"])
  await eventually(() => fs.existsSync(join(cwd, "started"))).toBe(true)
  const pids = family(child.pid)
  expect(pids.length).toBeGreaterThan(2)
  child.kill("SIGKILL")
  await allEnd(pids)
})

test("-p asks when it has a terminal", async () => {
  const { open, queue, cwd } = await start()
  await queue(call("Write", { file_path: "a.txt", content: "one\ntwo\n" }))
  await queue(Llm.text("Written"))
  const { shows, type, exit } = await open("-p", "Write it")
  await shows(/content:\n +one\n +two\n.*instead:$/)
  await type("yes\r", /Created a.txt.\nWritten$/)
  expect([(await exit()).code, fs.readdirSync(cwd)]).toEqual([0, ["a.txt"]])
})

test("piped lines are prompts", async () => {
  const { occ, queue } = await start()
  for (const text of ["One", "Two"]) await queue(Llm.text(text))
  expect(await occ([], undefined, "First\n\nSecond")).toEqual({ code: 0, stdout: "One\nTwo\n", stderr: "" })
})

test("the REPL's commands", async () => {
  const { open, queue, requests, home, cwd } = await start()
  writeFiles(home, { ".occ/mcp.json": JSON.stringify({ servers: [filesystemServer(cwd)] }) })
  const { shows, type, exit } = await open()
  await shows(/\n>$/)
  await type("/help\r", /\/permissions \[mode\].*\n>$/s)
  await type("/mcp\r", /files: \d+ tools\n.*mcp__files__read_text_file.*\n>$/s)
  await type("/memory\r", /no memories\.\n>$/)
  await type("/nope\r", /no command \/nope.*\n>$/)
  await type("/permissions yes\r", /not "yes"\.\n>$/)
  await type("/permissions ask\r", /Permissions: ask\n>$/)
  await type("/model claude-other\r", /Model: claude-other\n>$/)
  await queue(Llm.text("Plain \x1b[2J text"), Llm.usage({ input: 1200, output: 34 }))
  await type("/etc/hosts is what?\r", /Plain \\u\{1b\}\[2J text\n>$/)
  await type("/cost\r", /1,200 input, 34 output.*\n>$/)
  await queue(Llm.text("The gist"))
  await type("/compact\r", /Summarized the conversation\.\n>$/)
  await type("/clear\r", /Cleared the conversation\.\n>$/)
  await queue(Llm.text("Got both"))
  await type("\x1b[200~héllo 日本\rsecond line\x1b[201~\r", /Got both\n>$/)
  expect((await requests()).at(-1)).toMatchObject({
    model: "claude-other",
    lastUserMessage: "héllo 日本\nsecond line",
    body: { messages: { length: 1 } },
  })
  await queue(Llm.text("Got it all"))
  await type(`See \x1b[200~${"lïne\r".repeat(20_000)}\x1b[201~ here`, /> See \[paste 1: 100000 characters\] here$/)
  await type("\r", /Got it all\n>$/)
  expect((await requests()).at(-1).lastUserMessage).toBe(`See ${"lïne\n".repeat(20_000)} here`)
  await type("/exit\r")
  expect((await exit()).code).toBe(0)
})

test("the REPL asks for permission, and Ctrl+C interrupts without quitting", async () => {
  const { open, queue, reached, release, quiet, cwd, requests } = await start({ "a.txt": "old\n" })
  const { shows, type, exit } = await open()
  await shows(/\n>$/)
  await queue(Llm.text("Editing"), call("Edit", { file_path: "a.txt", old_string: "old", new_string: "new" }))
  await queue(Llm.text("Edited"))
  await type("Edit it\r", /Edit needs permission.*new_string: new.*instead:$/s)
  await type("y\r", /-old\n +\+new\nEdited\n>$/)

  await queue(Llm.text("Thinking"), Llm.gate("ahead"), call("Bash", { command: "rm a.txt" }))
  await queue(Llm.text("Kept"))
  await queue(Llm.text("Yes what?"))
  await type("Remove it\r", /Thinking$/)
  await type("y\r", /Thinkingy$/)
  await release("ahead")
  await shows(/rm deletes or overwrites data.*instead:$/s)
  await type("Keep it\r", /Yes what\?\n>$/)
  expect((await requests()).at(-2).toolResults[0].content).toContain("They said: Keep it")

  await queue(call("Bash", { command: "rm -f a.txt" }))
  await type("Again\r", /rm -f a.txt\n.*instead:$/s)
  await type("\x03", /Interrupted\.\n>$/)
  await queue(Llm.text("Endless"), Llm.gate("never"))
  await type("Talk\r", /Endless$/)
  await reached("never")
  await type("\x03", /Endless\nInterrupted\.\n>$/)
  await quiet()
  await type("unsent", /> unsent$/)
  await type("\x03", /\n>$/)
  await type("\x04")
  expect([(await exit()).code, fs.readFileSync(join(cwd, "a.txt"), "utf8")]).toEqual([0, "new\n"])
})
