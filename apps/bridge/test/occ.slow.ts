import { readFileSync } from "node:fs"
import { join } from "node:path"
import { Llm } from "@drive/llm"
import { expect, test } from "vitest"
import { attach, call, patient, run, startBridge, world } from "./support.ts"

test("the TUI works on occ, and finds its session again after a restart", async () => {
  const here = await world({
    ".occ/config.json": '\uFEFF{ "model": "claude-one", "openaiApiKey": "made-up-secret", }',
    "project/large": "x".repeat(5 << 20),
  })
  const { llm, project, lastRequest } = here
  const start = () => startBridge(here, ["--engine", "occ"], { OPENCLAUDE_MODELS: "claude-two" })
  const first = await start()
  await attach(first, "1.19.5", function* (ui, seen) {
    yield* llm.queue(
      Llm.reasoning("Hm."),
      call("Glob", "g", { pattern: "*.txt" }),
      call("Grep", "s", { pattern: "two" }),
    )
    yield* llm.queue(call("Edit", "e", { file_path: "a.txt", old_string: "one", new_string: "uno" }))
    yield* llm.queue(call("Agent", "a", { description: "Check", prompt: "Run it" }))
    yield* llm.queue(call("Bash", "b", { command: "echo $((6 * 7)); exit 3" }))
    yield* llm.queue(Llm.text("It failed."))
    yield* llm.queue(Llm.text("All done."), Llm.usage({ input: 49_000, output: 1000 }))
    yield* ui.type("Fix @a.t")
    yield* seen("a.txt")
    yield* ui.enter()
    yield* ui.enter()
    expect(yield* seen("Permission required")).toMatch(/- one[\s\S]*\+ uno/)
    yield* ui.enter()
    expect(yield* seen("# Shell command")).toContain("$ echo $((6 * 7))")
    yield* ui.enter()
    const done = yield* seen("All done.")
    expect(done).toMatch(
      /Glob "\*\.txt" \(1 match\)[\s\S]*Grep "two" \(1 match\)[\s\S]*\+ uno[\s\S]*✓ General Task — Check/,
    )
    expect(done).toMatch(/Build · claude-one[\s\S]*50\.0K \(25%\)/)
    expect(readFileSync(join(project, "a.txt"), "utf8")).toBe("uno\ntwo\n")

    yield* llm.queue(call("Write", "w", { file_path: "large", content: "small\n" }))
    yield* ui.submit("Shrink it")
    expect(yield* seen("Permission required")).toMatch(/- \[All of the present file: 5,242,880 bytes[\s\S]*\+ small/)
    yield* ui.press("escape")
    yield* ui.waitFor("Permission required", { ...patient, absent: true })

    yield* ui.submit("/config ")
    expect(yield* seen("occ settings")).toMatch(
      /model = "claude-one", from ~\/\.occ\/config\.json\n.*openaiApiKey = "\(hidden\)"/,
    )
    yield* llm.queue(Llm.text("We fixed a.txt."))
    yield* ui.submit("/compact")
    yield* seen(/─ Compaction ─[\s\S]*We fixed a\.txt\./)

    yield* ui.submit("/models")
    yield* ui.submit("two")
    yield* seen("Select variant")
    yield* ui.submit("low")
    yield* llm.queue(Llm.text("Endless"), Llm.gate("never"))
    yield* ui.submit("Go on")
    yield* ui.waitFor("Endless", patient)
    expect((yield* lastRequest).body).toMatchObject({ model: "claude-two", output_config: { effort: "low" } })
    yield* ui.press("escape")
    yield* ui.press("escape")
    yield* seen("claude-two · interrupted")
    yield* ui.submit("!ls")
    yield* seen("does not offer shell")
  })
  expect(await first.api("GET", "/session/status")).toEqual({})
  await run(first.end)

  await attach(await start(), "1.17.19", function* (ui, seen) {
    yield* ui.submit("/sessions")
    yield* seen("Fix @a.txt")
    yield* ui.enter()
    yield* seen(/We fixed a\.txt\.[\s\S]*Endless/)
    yield* llm.queue(Llm.error({ status: 400, message: "Not today" }))
    yield* ui.submit("And now?")
    yield* seen("Not today")
    expect(JSON.stringify((yield* lastRequest).body.messages)).toContain("We fixed a.txt.")
  })
})
