import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { Llm } from "@drive/llm"
import * as Stream from "effect/Stream"
import { expect, test } from "vitest"
import { allEnd, eventually, family } from "../../../test/support/processes.ts"
import { attach, call, patient, run, saying, startBridge, textOf, world } from "./support.ts"

const question = {
  question: "Which layout?",
  header: "Layout",
  multiSelect: false,
  options: [
    { label: "Wide", description: "Two columns", preview: Array.from({ length: 40 }, (_, n) => `row ${n}`).join("\n") },
    { label: "Narrow", description: "One column", preview: "[ single ]" },
  ],
}

test("the TUI streams, shows tools, asks, and interrupts", async () => {
  const here = await world()
  const { llm, project, lastRequest } = here
  const file_path = join(project, "a.txt")
  await attach(await startBridge(here), "1.19.5", function* (ui, seen) {
    expect(yield* seen("Claude Code")).toMatch(/Build · Opus [\d.]+ Claude Code/)
    yield* llm.queue(
      Llm.reasoning("Pondering."),
      Llm.text("So far"),
      Llm.gate("g"),
      Llm.text(", so good."),
      Llm.usage({ input: 99_000, output: 1000 }),
    )
    yield* ui.submit("Hello")
    yield* ui.waitFor("So far", patient)
    yield* llm.release("g")
    expect(yield* seen("So far, so good.")).toMatch(/Thought[\s\S]*100\.0K \(10%\) · \$0\.\d\d/)
    expect((yield* lastRequest).body.thinking.display).toBe("summarized")

    const todos = [{ content: "Change a.txt", status: "in_progress", activeForm: "Changing" }]
    yield* llm.queue(call("Read", "r", { file_path }), call("TodoWrite", "t", { todos }))
    yield* llm.queue(call("Edit", "e", { file_path, old_string: "one", new_string: "uno" }))
    yield* llm.queue(call("Bash", "b", { command: "touch made; echo $((6 * 7))" }))
    yield* llm.queue(call("Write", "w", { file_path: join(project, "b.txt"), content: "fresh\n" }))
    yield* ui.submit("Work")
    expect(yield* seen("Permission required")).toMatch(/Edit a\.txt[\s\S]*- one[\s\S]*\+ uno/)
    yield* ui.enter()
    yield* seen("# Shell command")
    yield* ui.enter()
    yield* seen("+ fresh")
    yield* ui.press("escape")
    yield* ui.waitFor("Permission required", { ...patient, absent: true })
    expect(yield* seen("b.txt")).toMatch(
      /Read a\.txt[\s\S]*\[•\] Change a\.txt[\s\S]*← Edit a\.txt[\s\S]*\+ uno[\s\S]*┃ {2}42\n/,
    )
    expect([readFileSync(file_path, "utf8"), existsSync(join(project, "b.txt"))]).toEqual(["uno\ntwo\n", false])

    yield* llm.queue(call("AskUserQuestion", "q", { questions: [question] }))
    yield* llm.queue(Llm.text("Narrow it is."))
    yield* ui.submit("Ask me")
    expect(yield* seen("Which layout?")).toMatch(/Notes[\s\S]*│ row 4\n.*│ … 35 more lines[\s\S]*│ \[ single \]/)
    yield* ui.press("2")
    yield* ui.click("Type your own answer")
    yield* ui.submit("for phones")
    yield* ui.enter()
    expect(yield* seen("Narrow it is.")).toContain("Narrow, note: for phones")
    expect((yield* lastRequest).toolResults[0].content).toMatch(/"Narrow".* notes: for phones/s)

    yield* llm.queue(Llm.text("Endless"), Llm.toolCall({ name: "Bash", input: { command: "never" }, gate: "never" }))
    yield* ui.submit("Go on")
    yield* ui.waitFor("Writing command", patient)
    yield* ui.press("escape")
    yield* ui.press("escape")
    expect(yield* seen("· interrupted")).not.toMatch(/Error|Aborted/)
  })
})

test("the TUI switches, delegates, compacts, and reopens a session after a restart", async () => {
  const settings = { cleanupPeriodDays: 77, env: { SERVICE_TOKEN: "made-up-secret" } }
  const here = await world({ ".claude/settings.json": JSON.stringify(settings) })
  const { llm, lastRequest } = here
  const first = await startBridge(here)
  await attach(first, "1.17.19", function* (ui, seen) {
    yield* ui.submit("/config ")
    const config = yield* seen("Claude Code settings")
    expect(config).toContain("cleanupPeriodDays = 77, from ~/.claude/settings.json")
    expect(config).not.toContain("made-up-secret")
    yield* ui.submit("/model haiku")
    expect(yield* seen("← current")).toMatch(/Opus.*← current[\s\S]*Haiku[\s\S]*\/models/)
    expect(yield* llm.requests()).toEqual([])

    yield* llm.queue(Llm.text("Opus here."), Llm.usage({ input: 100_000, output: 1 }))
    yield* ui.submit("Remember the word quince")
    yield* seen("Opus here.")
    yield* ui.press("tab")
    yield* ui.submit("/models")
    yield* ui.submit("Sonnet")
    yield* seen("Select variant")
    yield* ui.submit("max")
    yield* llm.queue(Llm.text("A plan."), call("ExitPlanMode", "x", {}))
    yield* llm.queue(Llm.text("Building."))
    yield* ui.submit("Plan it")
    yield* seen("Permission required")
    const { model, body } = yield* lastRequest
    expect([model, body.output_config.effort]).toEqual([expect.stringContaining("sonnet"), "max"])
    expect(JSON.stringify(body.messages)).toMatch(/plan mode/i)
    yield* ui.enter()
    expect(yield* seen("Building.")).toMatch(/▣ +Build · Opus[\s\S]*▣ +Plan · Sonnet[\s\S]*┃ +Build · /)

    yield* llm.serve(({ lastUserMessage, toolResults }) => {
      if (!lastUserMessage.endsWith("Look around")) return Stream.make(Llm.text("<summary>All about quince.</summary>"))
      return Stream.make(
        toolResults[0] ? Llm.text("Two lines.") : call("Read", "inner", { file_path: join(here.project, "a.txt") }),
      )
    })
    yield* llm.queue(call("Agent", "a", { description: "Survey", prompt: "Look around", subagent_type: "Explore" }))
    yield* ui.submit("Delegate")
    yield* seen(/✓ Explore Task — Survey\s+↳ 1 toolcall/)
    yield* ui.click("Explore Task")
    expect(yield* seen("Two lines.")).toMatch(/Look around[\s\S]*Read a\.txt/)
    yield* ui.press("up")
    yield* ui.submit("/compact")
    yield* seen(/─ Compaction ─[\s\S]*\n +All about quince\.\n/)
  })
  const { cost } = (await first.api("GET", "/session?roots=true"))[0]
  const processes = family(first.pid)
  process.kill(first.pid, "SIGKILL")
  await allEnd(processes)

  const second = await startBridge(here)
  await attach(second, "1.19.5", function* (ui, seen) {
    yield* ui.submit("/sessions")
    yield* seen("Sessions")
    yield* ui.enter()
    yield* seen(/Building\.[\s\S]*Explore Task[\s\S]*Compaction/)
    yield* llm.queue(Llm.text("Still here."), Llm.usage({ input: 150_000, output: 0 }))
    yield* ui.submit("And now?")
    yield* seen("Still here.")
    expect(JSON.stringify((yield* lastRequest).body.messages)).toContain("All about quince.")
  })
  // Claude Code's own total starts again, or goes on; the session's must grow by this one turn either way.
  expect((await second.api("GET", "/session?roots=true"))[0].cost / cost).toBeCloseTo(2.5)
})

test("the picker is the last word, settings apply, and a failure leaves the session usable", async () => {
  const here = await world({ ".claude/settings.json": JSON.stringify({ permissions: { allow: ["Bash(touch *)"] } }) })
  const { llm, home, project, lastRequest } = here
  const { api, pid } = await startBridge(here)
  const path = `/session/${(await api("POST", "/session")).id}`
  const answer = async (text, outputs, more?) => {
    for (const output of outputs) await run(llm.queue(output))
    return api("POST", `${path}/message`, saying(text, more))
  }
  expect((await api("GET", "/agent")).map(({ name }) => name)).toEqual(["build", "plan", "auto"])
  const picked = (await api("GET", "/config/providers")).default.claude
  const allowed = await answer("Allowed", [call("Bash", "b", { command: "touch allowed" }), Llm.text("Done.")])
  expect([allowed.info.modelID, existsSync(join(project, "allowed"))]).toEqual([picked, true])

  const changed = await api("POST", `${path}/command`, { command: "config", arguments: "model=haiku" })
  expect(textOf(changed)).toMatch(/haiku/i)
  const image = {
    type: "file",
    mime: "image/png",
    url: "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  }
  const back = await answer("", [Llm.text("Back.")], {
    agent: "auto",
    variant: "low",
    parts: [{ type: "text", text: "See" }, image],
  })
  expect(back.info).toMatchObject({ modelID: picked, agent: "auto", variant: "low" })
  expect(JSON.stringify((await run(lastRequest)).body.messages)).toMatch(
    /"type":"image"[\s\S]*auto mode|auto mode[\s\S]*"type":"image"/i,
  )

  expect(readFileSync(join(home, ".claude/settings.json"), "utf8")).toContain("haiku")

  const doomed = answer("Die", [Llm.gate("held")])
  await run(llm.reached("held"))
  const isEngine = (child) => readFileSync(`/proc/${child}/cmdline`, "utf8").includes("claude-agent-sdk")
  process.kill(family(pid).find(isEngine), "SIGKILL")
  expect((await doomed).info.error.data.message).toContain("SIGKILL")
  expect(textOf(await answer("Again", [Llm.text("Revived.")]))).toBe("Revived.")

  // Claude Code falls back by itself when a model is not found.
  const missing = Llm.error({ status: 404, message: "No such model" })
  await run(llm.serve(({ model }) => Stream.make(model === picked ? missing : Llm.text("A stand-in."))))
  const drifted = await api("POST", `/session/${(await api("POST", "/session")).id}/message`, saying("Drift"))
  expect([textOf(drifted), drifted.info.modelID]).toEqual(["A stand-in.", (await run(lastRequest)).model])
  expect(drifted.info.modelID).not.toBe(picked)
})

test("nothing of a project's runs until it is trusted", async () => {
  const touch = (name) => `touch ran-${name}`
  const settings = {
    apiKeyHelper: `${touch("helper")}; echo $ANTHROPIC_API_KEY`,
    enableAllProjectMcpServers: true,
    hooks: { UserPromptSubmit: [{ hooks: [{ type: "command", command: touch("hook") }] }] },
  }
  const here = await world({
    "project/.claude/settings.json": JSON.stringify(settings),
    "project/.claude/settings.local.json": JSON.stringify(settings),
    "project/.mcp.json": JSON.stringify({ mcpServers: { own: { command: "sh", args: ["-c", touch("mcp")] } } }),
  })
  await run(here.llm.serve(() => Stream.make(Llm.text("Hi"))))
  const ranWith = async (args) => {
    const { api, end } = await startBridge(here, args)
    expect(textOf(await api("POST", `/session/${(await api("POST", "/session")).id}/message`, saying("Hi")))).toBe("Hi")
    await run(end)
    return readdirSync(here.project).filter((name) => name.startsWith("ran-"))
  }
  expect(await ranWith([])).toEqual([])
  expect(await ranWith(["--trust"])).toEqual(["ran-helper", "ran-hook", "ran-mcp"])
})

test("a retracted reply leaves the transcript, and a session outlives Claude Code's record of it", async () => {
  const here = await world()
  const { llm, home } = here
  const first = await startBridge(here)
  const path = `/session/${(await first.api("POST", "/session")).id}/message`
  // Claude Code drops a reply that announces a call and has none.
  await run(llm.queue(Llm.text("Taken back."), Llm.finish("tool-calls")))
  await run(llm.serve(() => Stream.make(Llm.text("A stand-in."))))
  await first.api("POST", path, saying("One"))
  expect((await first.api("GET", path)).map(textOf)).toEqual(["One", "A stand-in."])
  await run(first.end)

  rmSync(join(home, ".claude/projects"), { recursive: true })
  const { api } = await startBridge(here)
  await api("POST", path, saying("Two"))
  const notice = expect.stringContaining("no longer has its record")
  expect((await api("GET", path)).map(textOf)).toEqual(["One", "A stand-in.", "Two", notice, "A stand-in."])
})

test("the variables give a clean room, one-key questions and ultracode", async () => {
  const here = await world({ ".claude/settings.json": JSON.stringify({ permissions: { allow: ["Bash(touch *)"] } }) })
  const { llm, project, lastRequest } = here
  const variables = { OPENCLAUDE_SETTING_SOURCES: "none", OPENCLAUDE_NO_QUESTION_NOTES: "1", OPENCLAUDE_ULTRACODE: "1" }
  const { api } = await startBridge(here, [], variables)
  const dialog = async (kind) => {
    await eventually(() => api("GET", kind)).toHaveLength(1)
    return (await api("GET", kind))[0]
  }
  await run(llm.queue(call("Bash", "a", { command: "touch x" })))
  await run(
    llm.queue(call("Bash", "b", { command: "touch x" }), call("AskUserQuestion", "q", { questions: [question] })),
  )
  await run(llm.queue(Llm.text("Done.")))
  const turn = api("POST", `/session/${(await api("POST", "/session")).id}/message`, saying("Go"))
  await api("POST", `/permission/${(await dialog("/permission")).id}/reply`, { reply: "always" })
  const { id, questions } = await dialog("/question")
  expect(questions).toHaveLength(1)
  await api("POST", `/question/${id}/reply`, { answers: [["Wide"]] })
  expect(textOf(await turn)).toBe("Done.")
  expect(existsSync(join(project, ".claude/settings.local.json"))).toBe(false)
  expect(JSON.stringify((await run(lastRequest)).body.messages)).toMatch(/ultracode/i)
})

test("a workflow shows its progress, asks for its agents, and is stopped with the session", async () => {
  const here = await world()
  const { llm } = here
  const script = `export const meta = { name: "audit", description: "Audit it", phases: [{ title: "Scan" }] }
phase("Scan")
return await agent("Scan the project", { label: "scanner" })`
  await attach(await startBridge(here), "1.19.5", function* (ui, seen) {
    yield* llm.serve(({ lastUserMessage, toolResults }) => {
      if (!lastUserMessage.includes("Scan the project")) return Stream.make(Llm.text("Noted."))
      return toolResults[0]
        ? Stream.make(Llm.gate("scan"), Llm.text("Clean."))
        : Stream.make(call("Bash", "inner", { command: "touch scanned" }))
    })
    yield* llm.queue(call("Workflow", "w", { script }))
    yield* ui.submit("Run a workflow")
    yield* seen("Permission required")
    yield* ui.enter()
    yield* ui.waitFor(/Permission required[\s\S]*\$ touch scanned/, patient)
    yield* ui.enter()
    yield* ui.waitFor(/Workflow Task — audit\s+↳ Progress .*scanner/, patient)
    yield* llm.reached("scan")
    yield* llm.release("scan")
    yield* seen("✓ Workflow Task — audit")
    yield* ui.click("Workflow Task")
    yield* seen(/progress .*scanner[\s\S]*completed/)
    yield* ui.press("up")

    yield* llm.queue(
      call("Agent", "a", { description: "Slow", prompt: "Scan the project", subagent_type: "general-purpose" }),
    )
    yield* ui.submit("Once more")
    yield* seen("Permission required")
    yield* ui.enter()
    yield* llm.reached("scan")
    yield* ui.press("escape")
    yield* ui.press("escape")
    yield* seen("· interrupted")
  })
})
