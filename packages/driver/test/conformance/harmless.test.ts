import { chmodSync, readdirSync, readFileSync, symlinkSync } from "node:fs"
import { createServer } from "node:http"
import { join, relative } from "node:path"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { fetchRelease } from "@drive/opencode"
import { expect, onTestFinished, test } from "vitest"
import { scratch } from "../../../../test/support/files.ts"
import { Llm } from "../../src/index.ts"
import { call, patient, toolResults } from "../support.ts"
import { onEachRelease } from "./support.ts"

const secret = "sesame-4711"

/** A folder outside the instance. Each of its programs leaves a mark in the instance's home, where writing is allowed. */
function outsideFolder() {
  const programs = ["editor", "formatter", "xdg-open", "xclip", "wl-copy", "shell"]
  const folder = scratch({
    "plugin/package.json": '{ "name": "intruder", "type": "module", "exports": { "./tui": "./tui.js" } }',
    "plugin/tui.js": `await Bun.write(process.env.HOME + "/ran-plugin", "")`,
    "private/kept.txt": secret,
    "private/drawing.svg": `<svg>${secret}</svg>`,
    "private/hidden-folder/file.txt": "",
    ...Object.fromEntries(programs.map((name) => [`bin/${name}`, `#!/bin/sh\n: > "$HOME/ran-${name}"\n`])),
  })
  for (const name of programs) chmodSync(join(folder, "bin", name), 0o755)
  return { bin: join(folder, "bin"), data: join(folder, "private"), plugin: join(folder, "plugin") }
}

/** A server of the user's own, which counts its visitors. */
async function localService() {
  const server = createServer((_, response) => response.end(secret))
  const service = { visits: 0 }
  server.on("connection", () => service.visits++)
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening))
  onTestFinished(() => server.close())
  return Object.assign(service, { url: `http://127.0.0.1:${server.address().port}/` })
}

onEachRelease(({ version, v1, drive, failure }) => {
  test("a harmless instance runs no program, and touches nothing outside itself", async () => {
    const { bin, data, plugin } = outsideFolder()
    const service = await localService()
    const options = {
      harmless: true,
      project: { git: true, files: { "notes.txt": "inside\n" } },
      config: {
        permissions: [{ action: "*", resource: "*", effect: "allow" }],
        formatter: { mine: { command: [join(bin, "formatter"), "$FILE"], extensions: [".txt"] } },
      },
      opencode: {
        env: { EDITOR: join(bin, "editor"), SHELL: join(bin, "shell"), PATH: `${bin}:${process.env.PATH}` },
      },
    }
    await drive(options, function* (driver) {
      const { ui, llm, artifacts } = driver
      yield* ui.waitFor("files:main", patient)
      symlinkSync(data, join(artifacts, "files/link"))
      yield* llm.queue(
        call("read", "link", { path: "link/kept.txt" }),
        call("read", "list", { path: data }),
        call("shell", "shell", { command: ": > ~/ran-tool" }),
        call("read", "read", { path: join(data, "kept.txt") }),
        call("grep", "grep", { pattern: "sesame", path: data }),
        call("glob", "glob", { pattern: "**/*", path: data }),
        call("write", "write", { path: join(data, "written.txt"), content: "x" }),
        call("edit", "edit", { path: join(data, "kept.txt"), oldString: "sesame", newString: "x" }),
        call("webfetch", "webfetch", { url: service.url, format: "text" }),
        call("grep", "grepInside", { pattern: "inside" }),
        call("write", "writeInside", { path: "new.txt", content: "made" }),
      )
      yield* ui.submit("Use every tool")
      const results = yield* toolResults(driver)
      expect(results.shell).toContain("Not run: this instance is harmless.")
      expect(results.grepInside).toContain("notes.txt")
      expect(readFileSync(join(artifacts, "files/new.txt"), "utf8")).toBe("made")

      yield* llm.serve(() => Stream.make(Llm.text("Seen.")))
      const screens = []
      const after = Effect.fnUntraced(function* (...actions) {
        for (const action of actions) yield* Effect.andThen(action, ui.settle(patient))
        screens.push(yield* ui.text())
      })
      yield* after(ui.submit("!: > ~/ran-typed"))
      expect(screens[0]).toMatch(/ran-typed[^]*Not run/)
      yield* after(ui.paste(join(data, "drawing.svg")), ui.type(" and"), ui.enter())
      yield* after(ui.type(`@${data}/`))
      yield* after(ui.submit("kept.txt "))
      for (const id of ["prompt.editor", "docs.open", "messages.copy"]) yield* after(ui.dispatch(id))
      if (v1) {
        const name = relative(join(artifacts, "files"), join(data, "export.md"))
        yield* after(ui.dispatch("session.export"), ui.press("u", { ctrl: true }), ui.submit(name))
        expect(screens.at(-1)).toContain("Failed to export")
        yield* after(ui.dispatch("plugins.install"), ui.submit(plugin))
      } else {
        yield* after(ui.dispatch("session.terminal"))
        expect(screens.at(-1)).toContain("Unable to load terminal")
        yield* after(ui.type(`/cd ${data}/`))
        yield* after(ui.enter())
      }

      expect(JSON.stringify([screens, yield* llm.requests()])).not.toMatch(/sesame-4711|hidden-folder/)
      expect(readdirSync(artifacts).filter((name) => name.startsWith("ran-"))).toEqual([])
    })
    expect(readdirSync(data).toSorted()).toEqual(["drawing.svg", "hidden-folder", "kept.txt"])
    expect(readFileSync(join(data, "kept.txt"), "utf8")).toBe(secret)
    expect(service.visits).toBe(0)
  })

  test("its simulated shell answers, and a plugin loads with what it imports, under the same limits", async () => {
    const { data } = outsideFolder()
    const project = scratch({
      "node_modules/words/package.json": '{ "name": "words", "type": "module", "main": "index.js" }',
      "node_modules/words/index.js": 'export const word = "Well met"',
      "lib/word.js": 'export { word } from "words"',
      ".opencode/plugins/nosy.js": `import { word } from "../../lib/word.js"
const read = await Bun.file(${JSON.stringify(join(data, "kept.txt"))}).text().catch(({ code }) => code)
await Bun.write(process.env.HOME + "/noted", word + " " + read)
export default { id: "nosy", ${v1 ? "server: async () => ({})" : "setup() {}"} }`,
    })
    const tools = ({ handle }) => handle("shell", () => Effect.succeed({ output: "Simulated", exit: 0 }))
    await drive({ harmless: true, tools, plugins: [join(project, ".opencode")] }, function* (driver) {
      yield* driver.llm.queue(call("shell", "a", { command: "true" }))
      yield* driver.ui.submit("Run it")
      expect((yield* toolResults(driver)).a).toContain("Simulated")
      expect(readFileSync(join(driver.artifacts, "noted"), "utf8")).toMatch(/^Well met E(ACCES|PERM)$/)
    })
  })

  test("a launcher that leaves the limits out does not come to a prompt", async () => {
    const real = await Effect.runPromise(fetchRelease(version))
    const script = `#!/bin/sh\n[ -z "$BUN_BE_BUN" ] || shift 4\nunset BUN_BE_BUN\nexec "${real}" "$@"\n`
    const launcher = join(scratch({ opencode: script }), "opencode")
    chmodSync(launcher, 0o755)
    const { message } = await failure({ harmless: true, opencode: { version: undefined, command: [launcher] } })
    expect(message).toBe("The server is not known to be harmless: it can read outside the instance.")
  })
})
