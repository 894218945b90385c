import { isObject, type Json } from "../json.ts"
import { anything, between, count, flag, Rule, type Shape, text } from "../shape.ts"
import { keyRule } from "../tui-settings.ts"

/** Whether the tables here are complete for a version. A later one or a checkout may know more, so it is not held to them. */
export const isTabled = (version: string): boolean => /^2\.[0-2]\.\d+$/.test(version)

const isPlugin = (value: Json): boolean =>
  typeof value === "string" || (isObject(value) && typeof value.package === "string")
const showOrHide = ["show", "hide"]

/** The TUI's `cli.json`. One wrong value there makes OpenCode discard the whole file. */
export const tuiShape: Shape = {
  $schema: text,
  theme: { name: text, mode: ["system", "dark", "light"] },
  keybinds: new Rule(
    "an object of keys, lists of keys or false",
    (all) => isObject(all) && Object.values(all).every((keys = false) => keyRule.test(keys)),
  ),
  plugins: new Rule("a list of names, paths or {package, options}", (all) => Array.isArray(all) && all.every(isPlugin)),
  leader: { timeout: count },
  scroll: { speed: between(0.001, Infinity), acceleration: flag },
  attention: { notifications: flag, sound: flag, volume: between(0, 1), sound_pack: text, sounds: anything },
  diffs: {
    source: text,
    wrap: ["word", "none"],
    tree: flag,
    single: flag,
    fullscreen: flag,
    view: ["auto", "split", "unified"],
  },
  terminal: { title: flag, copy: ["manual", "select"], copy_on_select: flag },
  prompt: { editor: flag, paste: ["compact", "full"], image_preview: flag },
  session: {
    sidebar: ["auto", "hide"],
    scrollbar: flag,
    thinking: showOrHide,
    grouping: ["auto", "none"],
    verbosity: ["low", "medium", "high"],
    image_preview: flag,
    tps: flag,
    markdown: ["source", "rendered"],
    new_location: ["launch", "inherit"],
    permissions: ["prompt", "autoaccept"],
  },
  tabs: {
    mode: ["auto", "on", "off"],
    enabled: flag,
    scope: ["global", "cwd"],
    layout: ["horizontal", "vertical"],
    indicators: ["status", "numbers"],
  },
  mini: {
    thinking: showOrHide,
    tools: showOrHide,
    shell_output: showOrHide,
    turn_summary: showOrHide,
    footer: showOrHide,
    splash: showOrHide,
    work_spinner: text,
    mono: flag,
    replay: flag,
    replay_limit: count,
  },
  debug: { devtools: flag, timing: flag, turn_tokens: [true, false, "verbose"] },
  experimental: new Rule(
    "an object of true and false",
    (all) => isObject(all) && Object.values(all).every((value) => typeof value === "boolean"),
  ),
  animations: flag,
  highlights: flag,
  mouse: flag,
  cursor: { style: ["block", "underline", "line", "default"], blinking: flag },
}

/** The keys of the server's config, v1's spellings included. It logs a wrong value, but not an unknown key. */
export const serverShape: Shape = Object.fromEntries(
  `$schema agents commands compaction default_agent enterprise experimental formatter instructions lsp mcp media model
  permissions plugins policies providers references share shell skills snapshots timezone tool_output update username
  warming watcher websearch worktree agent attachment autoshare autoupdate command disabled_providers enabled_providers
  mode permission plugin provider reference small_model snapshot tools`
    .split(/\s+/)
    .map((key) => [key, anything]),
)
