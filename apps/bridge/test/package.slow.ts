import { readdirSync, symlinkSync } from "node:fs"
import { delimiter, dirname, join, resolve } from "node:path"
import { Llm } from "@drive/llm"
import { fetchRelease, pinnedV1Version, pinnedVersion } from "@drive/opencode"
import { complete, output } from "@drive/process"
import { openTerminal } from "@drive/terminal"
import { expect, onTestFailed, test } from "vitest"
import { scratch } from "../../../test/support/files.ts"
import { allEnd, family } from "../../../test/support/processes.ts"
import { bin, forTest, run, saying, startBridge, textOf, world } from "./support.ts"

test("the tarball installs alone, runs on occ, and says how to get the SDK", async () => {
  const here = await world()
  const cwd = scratch({ "package.json": "{}" })
  await run(output(["npm", "pack", "--ignore-scripts", "--pack-destination", cwd], { cwd: resolve(bin, "../..") }))
  const tarball = readdirSync(cwd).find((name) => name.endsWith(".tgz"))
  await run(output(["npm", "install", "--prefer-offline", "--no-audit", "--no-fund", `./${tarball}`], { cwd }))
  const installed = join(cwd, "node_modules/.bin/open-claude")
  expect(await run(complete([installed], { cwd, env: here.env }))).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/npm install @anthropic-ai\/claude-agent-sdk[\s\S]*--engine occ/),
  })
  const { api } = await startBridge(here, ["--engine", "occ"], {}, [join(cwd, "node_modules/.bin/oclaude")])
  await run(here.llm.queue(Llm.text("Installed.")))
  expect(textOf(await api("POST", `/session/${(await api("POST", "/session")).id}/message`, saying("Hi")))).toBe(
    "Installed.",
  )
  expect(await api("GET", "/find/file?query=atx")).toEqual(["a.txt"])
})

/** Runs the command in a terminal, with one release of OpenCode as the only one on PATH. */
async function inTerminal({ env, project }, version, args = []) {
  const folder = scratch()
  symlinkSync(await run(fetchRelease(version)), join(folder, "opencode"))
  const PATH = [folder, dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter)
  const offline = { OPENCODE_DISABLE_AUTOUPDATE: "1", OPENCODE_DISABLE_MODELS_FETCH: "1", npm_config_offline: "true" }
  const options = {
    cwd: project,
    env: { ...env, ...offline, PATH, TERM: "xterm-256color" },
    viewport: { cols: 140, rows: 30 },
  }
  const terminal = await forTest(openTerminal([process.execPath, bin, ...args], options))
  onTestFailed(() => console.log(terminal.screen.text().trimEnd()))
  return { ...terminal, shows: (text) => run(terminal.until(() => terminal.screen.text().includes(text) || undefined)) }
}

test("with no flags it asks about trust once, attaches the TUI, and tells how to continue", async () => {
  const here = await world({ "project/.opencode/tui.json": '{"keybinds": {"command_list": "ctrl+y"}}' })
  const { shows, write, exit, pid, screen } = await inTerminal(here, pinnedV1Version)
  await shows("[y/N]")
  expect(screen.text()).toContain("project/.opencode")
  await run(write("\r"))
  await shows("Claude Code")
  await shows("ctrl+p commands")
  await run(here.llm.queue(Llm.text("Attached.")))
  await run(write("Hello"))
  await shows("Hello")
  await run(write("\r"))
  await shows("Attached.")
  const processes = family(pid)
  await run(write("\x03"))
  expect((await run(exit)).code).toBe(0)
  await allEnd(processes)

  const [, session] = /continue it with: open-claude -s (ses_\w+)/.exec(screen.text())
  const again = await inTerminal(here, pinnedV1Version, ["-s", session, "--trust"])
  await again.shows("Attached.")
  await again.shows("ctrl+y commands")
})

test("with no v1 on PATH it says so, and serves", async () => {
  const { shows, screen } = await inTerminal(await world(), pinnedVersion)
  await shows("opencode attach http://127.0.0.1:")
  expect(screen.text()).toContain("only v1 can attach")
})
