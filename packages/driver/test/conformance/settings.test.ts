import { execFileSync } from "node:child_process"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import { allEnd, eventually } from "../../../../test/support/processes.ts"
import { Llm } from "../../src/index.ts"
import { call, patient, toolResults } from "../support.ts"
import { onEachRelease } from "./support.ts"

const background = (ui) => Effect.map(ui.capture(), ({ lines }) => lines.at(-1).spans[0].bg.slice(0, 3))
const rule = (action, resource, effect) => ({ action, resource, effect })

onEachRelease(({ version, v1, drive, failure }) => {
  test("one config means the same, leaves Git clean, and is as it was afterwards", async () => {
    const options = {
      keepArtifacts: true,
      project: { git: true, files: { "a.txt": "a\n", "tui.json": '{ "theme": "dracula" }' } },
      config: {
        permissions: [rule("shell", "echo early*", "deny"), rule("*", "*", "allow"), rule("shell", "echo no*", "deny")],
        agents: { reviewer: { mode: "primary", system: "You review." } },
        default_agent: "reviewer",
        model: "elsewhere/large",
      },
      tuiConfig: {
        keybinds: { "command.palette.show": "f9" },
        attention: { sound: true, ...(v1 && { enabled: true }) },
      },
    }
    const project = await drive(options, function* (driver) {
      const { ui, llm, artifacts, configureTui, release } = driver
      const cwd = join(artifacts, "files")
      expect(release).toEqual({ version, generation: v1 ? 1 : 2 })
      expect(yield* background(ui)).toEqual([40, 42, 54])
      yield* ui.press("f9")
      expect(yield* ui.matches(/Commands\s+esc/)).toBe(true)
      yield* ui.press("escape")

      yield* llm.queue(call("shell", "a", { command: "echo early" }), call("shell", "b", { command: "echo no" }))
      yield* ui.submit("Go")
      expect(yield* toolResults(driver)).toEqual({ a: "early\n", b: expect.stringMatching(/den(y|ied)/i) })
      expect(JSON.stringify((yield* llm.requests()).at(-1).body)).toContain("You review.")
      expect(yield* ui.text()).not.toContain("ALSA")
      expect(execFileSync("git", ["status", "--porcelain"], { cwd, encoding: "utf8" })).toBe("")

      for (const [theme, colour] of [
        [{ name: "nord" }, [46, 52, 64]],
        [{ name: "github", mode: "light" }, [255, 255, 255]],
      ]) {
        yield* configureTui({ theme })
        yield* Effect.promise(() => eventually(() => Effect.runPromise(background(ui))).toEqual(colour))
      }
      if (v1) expect((yield* Effect.flip(configureTui({ mouse: false })))._tag).toBe("UiCapabilityError")
      return cwd
    })
    expect(JSON.parse(readFileSync(join(project, ".opencode/opencode.jsonc"), "utf8"))).toEqual(options.config)
  })

  test.each([
    ["a key binding", { tuiConfig: { keybinds: { sesion_new: "ctrl+n" } } }, "keybinds.sesion_new"],
    ["a value of the config", { tui: false, config: { share: "sometimes" } }, "share"],
    ["a switch of providers", { tui: false, config: { enabled_providers: ["acme"] } }, /^enabled_providers in files/],
    [
      "a plugin that does not parse",
      { tui: false, project: { files: { ".opencode/plugins/bad.js": "export {" } } },
      "bad.js",
    ],
    [
      "a plugin that throws",
      {
        tui: false,
        project: {
          files: {
            ".opencode/plugins/angry.js": `const fail = () => { throw new Error("no thanks") }
              export default { id: "angry", ${v1 ? "server" : "setup"}: fail }`,
          },
        },
      },
      /angry\.js.*no thanks/s,
    ],
    [
      "a TUI plugin",
      { project: { files: { ".opencode/look/tui.js": "throw 1" } }, tuiConfig: { plugin: ["./look"] } },
      /Plugin failed.*look/,
    ],
  ])("the launch fails over %s, and names it", async (_, options, named) => {
    const error = await failure(options)
    expect(error.message).toMatch(named)
    expect(error._tag).toBe("ConfigError")
  })

  test("a theme with a wrong colour fails the launch, with the TUI's reason", async () => {
    const files = { ".opencode/themes/odd.json": '{ "theme": { "primary": "mauvish" } }' }
    const error = await failure({ project: { files }, tuiConfig: { theme: "odd" } })
    expect(error.message).toMatch(
      v1
        ? /crashed as it started.*mauvish/s
        : /Failed to load theme: odd.*\n.* no colour for background, .*Punctuation\.$/,
    )
  })

  test("a plugin may import its generation's own package, and `opencode` is that generation's client", async () => {
    const plugin = v1
      ? 'import { tool } from "@opencode-ai/plugin"\nexport const P = async () => ({ tool: { hail: tool({ description: "Hails", args: { who: tool.schema.string() }, execute: async () => "" }) } })'
      : 'import { Plugin } from "@opencode/plugin"\nexport default Plugin.define({ id: "p", setup() {} })'
    const project = { files: { ".opencode/plugins/p.ts": plugin } }
    const options = { tui: false, project, opencode: { generation: v1 ? 1 : 2 } }
    const loaded = await drive(options, function* ({ server, opencode }) {
      const create = v1
        ? Effect.promise(async () => (await opencode.session.create({ body: { title: "Made" } })).data)
        : opencode.session.create({ title: "Made" })
      expect((yield* create).title).toBe("Made")
      const headers = { authorization: `Basic ${btoa(`${server.username}:${server.password}`)}` }
      const path = v1 ? "/experimental/tool/ids" : "/api/plugin"
      return yield* Effect.promise(async () => (await fetch(server.url + path, { headers })).text())
    })
    expect(loaded).toContain(v1 ? '"hail"' : '"id":"p"')
  })

  test("a real command ends with the run, and never sees the server's password", async () => {
    const pid = await drive({}, function* ({ ui, llm, fs, server }) {
      yield* llm.queue(
        call("shell", "s", { command: 'env > env; echo "$$" > pid; echo "up $((1+1))"; exec sleep 600' }),
      )
      yield* ui.submit("Go")
      yield* ui.waitFor("up 2", patient)
      expect(yield* fs.readFile("env")).not.toContain(server.password)
      return Number(yield* fs.readFile("pid"))
    })
    await allEnd([pid])
  })

  test("the option generation refuses another generation", async () => {
    const wrong = await failure({ opencode: { generation: v1 ? 2 : 1 } })
    expect(wrong.message).toContain(`the chosen OpenCode is ${version}`)
  })

  test("a TUI attaches to someone else's server", () =>
    drive({ tui: false }, function* ({ server, llm, opencode }) {
      if (v1) expect((yield* Effect.flip(opencode.session.list())).message).toContain("generation: 1")
      yield* llm.queue(Llm.text("From "), Llm.pause(300), Llm.text("afar."))
      yield* Effect.promise(async () => {
        await drive({ opencode: { server } }, function* (guest) {
          yield* guest.ui.submit("Hello")
          yield* guest.ui.settle(patient)
          expect(yield* guest.ui.text()).toContain("From afar.")
          expect((yield* Effect.flip(guest.llm.queue())).message).toContain("needs a server of Drive's own")
        })
        const refusals = [
          [{ tui: false, opencode: { server: { ...server, password: "wrong" } } }, "401"],
          [{ opencode: { server: { url: "localhost:1" } } }, "http://HOST:PORT"],
          [{ opencode: { server }, tools: ["shell"] }, "The option tools"],
        ]
        for (const [options, why] of refusals) expect((await failure(options)).message).toContain(why)
      })
    }))
})
