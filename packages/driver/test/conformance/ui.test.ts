import { readFileSync } from "node:fs"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { expect, test } from "vitest"
import { Llm } from "../../src/index.ts"
import { call, lastRequest, patient } from "../support.ts"
import { onEachRelease } from "./support.ts"

onEachRelease(({ v1, shared }) => {
  const plain = shared({ config: { permissions: [{ action: "shell", resource: "echo *", effect: "ask" }] } })

  test("the model receives exactly what is typed, from the first moment", () =>
    plain(function* ({ ui, llm }) {
      const long = Array.from({ length: 1500 }, (_, n) => `wörd${n}\t語 😀`).join(" ")
      for (const text of ["héllo 日本 😀 👩‍💻", "one\ntwo\nthree", "a\ttab, $(x) and \\n", long]) {
        yield* ui.submit(text)
        yield* llm.send(Llm.text("Fine."))
        expect((yield* lastRequest(llm)).lastUserMessage).toBe(text)
        yield* ui.settle(patient)
      }
      const pasted = "line\n".repeat(20_000).trim()
      yield* ui.paste(pasted)
      yield* ui.enter()
      yield* llm.send(Llm.text("Fine."))
      expect((yield* lastRequest(llm)).lastUserMessage.trim()).toBe(pasted)
    }))

  test("what the model sent before a cut connection is on the screen", () =>
    plain(function* ({ ui, llm }) {
      yield* ui.submit("Go")
      yield* llm.send(Llm.text("AAAABBBB"), Llm.disconnect())
      yield* llm.send(Llm.text("Retried."))
      yield* ui.waitFor(/AAAABBBB[^]*Retried\./, patient)
    }))

  test("bad input is refused, and nothing is typed", () =>
    plain(function* ({ ui }) {
      const before = yield* ui.text()
      const refusal = (effect) => Effect.map(Effect.flip(effect), ({ message }) => message)
      expect(yield* refusal(ui.press("entr"))).toContain('Did you mean "enter"?')
      expect(yield* refusal(ui.submit("a\x1b[Ab"))).toContain("U+001B")
      expect(yield* refusal(ui.type("x".repeat(5_000_001)))).toContain("over the limit")
      expect(yield* refusal(ui.resize({ cols: 5000, rows: 10 }))).toContain("20 to 1000 columns")
      expect(yield* refusal(ui.mouse({ action: "click", x: 100, y: 0 }))).toContain("not on the 100x40 screen")
      expect(yield* refusal(ui.click(987_654))).toContain("not on screen")
      expect(yield* refusal(ui.focus(987_654))).toContain("987654")
      expect(yield* refusal(ui.screenshot("../escape"))).toContain("cannot name a screenshot")
      expect(yield* ui.text()).toBe(before)
    }))

  test("commands are listed and run, and one that cannot be run is refused", () =>
    plain(function* ({ ui }) {
      const commands = yield* ui.commands()
      expect(commands.find(({ id }) => id === "model.list")).toEqual({
        id: "model.list",
        title: "Switch model",
        category: "Agent",
        key: "ctrl+x m",
        slash: "models",
        takesInput: false,
        palette: true,
      })
      expect((yield* Effect.flip(ui.dispatch("model.lsit"))).message).toContain('Did you mean "model.list"?')
      expect((yield* Effect.flip(ui.dispatch("session.undo")))._tag).toBe("UiTargetError")
      yield* ui.dispatch("model.list")
      yield* ui.waitFor("Select model", patient)
      yield* ui.press("escape")
    }))

  test("settling spans a pause, stops at a gate, and names what never ends", () =>
    plain(function* ({ ui, llm }) {
      yield* llm.queue(Llm.text("First. "), Llm.pause(1000), Llm.text("Second. "), Llm.gate("g"), Llm.text("Third."))
      yield* ui.submit("Go")
      yield* ui.settle(patient)
      expect(yield* ui.text()).toMatch(/First\. Second\.\n/)
      yield* llm.release("g")
      yield* ui.settle(patient)
      expect(yield* ui.text()).toContain("Third.")
      expect(yield* ui.text()).not.toContain("interrupt")

      yield* llm.queue(call("shell", "endless", { command: "sleep 600" }))
      yield* ui.submit("Again")
      yield* ui.waitFor("sleep 600", patient)
      expect((yield* Effect.flip(ui.settle({ timeout: 500 }))).message).toMatch(/to settle, but (a session|the model)/)
      yield* Effect.andThen(ui.press("escape"), ui.press("escape"))
    }))

  test("nodes, elements and visible text can be found and clicked", () =>
    plain(function* ({ ui, llm }) {
      const editor = yield* ui.getElement({ editor: true })
      expect(yield* ui.getElement(editor.num)).toEqual(yield* ui.getElement(editor.id))
      expect((yield* ui.focus(editor)).focused).toEqual({ renderable: editor.num, editor: true })
      expect((yield* Effect.flip(ui.getElement({})))._tag).toBe("UiElementAmbiguousError")

      yield* llm.queue(call("shell", "a", { command: "echo $((6 * 7))" }))
      yield* llm.queue(call("shell", "b", { command: "echo $((7 * 11))" }))
      yield* ui.submit("twice twice")
      yield* ui.waitFor("Allow once", patient)
      yield* ui.settle(patient)
      const once = v1 ? "Allow once" : yield* ui.getNode({ role: "option", label: "Allow once" })
      const options = yield* Effect.flip(ui.getNode({ role: "option" }))
      expect(options._tag).toBe(v1 ? "UiCapabilityError" : "UiNodeAmbiguousError")
      expect((yield* Effect.flip(ui.click("twice"))).message).toContain("2 places")
      yield* ui.click(once)
      yield* ui.waitFor("7 * 11", patient)
      yield* ui.settle(patient)
      if (!v1) expect((yield* Effect.flip(ui.click(once)))._tag).toBe("UiTargetError")
      yield* ui.click("Allow once")
      yield* ui.waitFor(/┃ {2}42\n[\s\S]*┃ {2}77\n/, patient)
      yield* llm.send(Llm.text("Both ran."))
    }))

  // This one ends the TUI, so it comes last.
  test("waits wake on text, patterns, absence and state, and explain a timeout", () =>
    plain(function* ({ ui, tui }) {
      const later = yield* Effect.forkChild(ui.waitFor(/ab+c/, patient))
      yield* ui.type("abbc")
      yield* Fiber.join(later)
      yield* ui.press("c", { ctrl: true })
      yield* ui.waitFor("abbc", { ...patient, absent: true })
      yield* ui.waitFor((state) => state.focused.editor, patient)
      yield* ui.waitFor(() => ui.matches("Ask anything"), patient)
      for (const never of [() => Effect.succeed(false), () => undefined])
        expect((yield* Effect.flip(ui.waitFor(never, { timeout: 100 })))._tag).toBe("UiWaitTimeoutError")
      expect((yield* Effect.flip(ui.waitFor(async () => false, patient))).message).toContain("Promise")
      expect((yield* Effect.flip(ui.waitFor("x", { timeot: 1 }))).message).toContain('Did you mean "timeout"?')

      const timeout = yield* Effect.flip(ui.waitFor("never shown", { timeout: 20 }))
      expect(timeout._tag).toBe("UiWaitTimeoutError")
      expect(timeout.message).toMatch(/"never shown"[\s\S]*Ask anything/)
      expect(timeout.frame.lines).toHaveLength(40)
      expect(timeout.stack).toMatch(/\n\s+at .*ui\.test\.ts:\d+/)

      const doomed = yield* Effect.forkChild(Effect.flip(ui.waitFor("never shown", { timeout: 3_600_000 })))
      process.kill(tui.pid, "SIGKILL")
      expect((yield* Fiber.join(doomed)).message).toMatch(/signal SIGKILL[\s\S]*Ask anything/)
    }))

  const lively = shared({
    tuiConfig: { animations: true },
    tui: { viewport: { cols: 90, rows: 30 } },
    opencode: { generation: v1 ? 1 : 2 },
  })

  test("screenshots are kept apart, and further TUIs share the server", () =>
    lively(function* ({ ui, tuis, llm, opencode }) {
      const first = yield* ui.screenshot("home")
      const second = yield* ui.screenshot("home")
      expect(second).not.toBe(first)
      const png = readFileSync(first)
      expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([900, 600])

      const other = yield* tuis.launch("other", { viewport: { cols: 120, rows: 35 } })
      expect((yield* Effect.flip(tuis.launch("other"))).message).toContain("is open")
      yield* llm.title(() => Effect.succeed("A shared title"))
      yield* llm.queue(Llm.text("From the shared model."))
      yield* other.ui.submit("Hello")
      yield* other.ui.waitFor("From the shared model.", patient)
      yield* other.ui.settle(patient)
      const sessions = yield* v1 ? Effect.promise(() => opencode.session.list()) : opencode.session.list()
      expect(sessions.data.map(({ title }) => title)).toEqual(["A shared title"])
      yield* other.close()
      const again = yield* tuis.launch("other")
      yield* again.ui.press("c", { ctrl: true })
      expect((yield* Effect.flip(again.ui.waitFor("never shown", patient))).status.code).toBe(0)
    }))

  test("an action has been drawn when it returns", () =>
    lively(function* ({ ui }) {
      let typed = ""
      for (const key of "the quick brown fox jumps over") {
        yield* ui.press(key === " " ? "Space" : key)
        typed += key
        expect(yield* ui.text()).toContain(`┃  ${typed.trimEnd()}`)
      }
      const { cursor } = yield* ui.capture()
      yield* ui.arrow("left")
      expect((yield* ui.capture()).cursor).toEqual([cursor[0] - 1, cursor[1]])
      yield* ui.press("p", { ctrl: true })
      expect(yield* ui.matches("Commands")).toBe(true)
      yield* ui.press("pagedown")
      yield* ui.press("escape")
      expect(yield* ui.matches(/Commands\s+esc/)).toBe(false)
      yield* ui.resize({ cols: 140, rows: 30 })
      const frame = yield* ui.capture()
      expect([frame.cols, frame.lines.length]).toEqual([140, 30])
      expect((yield* ui.text()).split("\n").at(-2).length).toBeGreaterThan(130)
    }))
})
