import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { writeAtomic } from "@drive/process"
import * as Effect from "effect/Effect"
import { pluginFile } from "../assets.ts"
import { readConfigFile } from "../config-file.ts"
import type { Layout } from "../environment.ts"
import type { Generation } from "../generation.ts"
import { isObject, type Json, type JsonObject, mergeJson, stableJson } from "../json.ts"
import { anything, between, count, departures, flag, Rule, type Shape, text } from "../shape.ts"
import { checkTheme } from "../themes.ts"
import { anchorPlugin, keyRule, refuseTuiSettings } from "../tui-settings.ts"
import { isTabled } from "./config.ts"
import { keybindName, keybindNames } from "./keybinds.ts"
import { type Move, pluginList, respell } from "./respell.ts"

/** The folder of the `tui.json` that v1 reads last. */
export const tuiFolder = ({ drive }: Layout): string => join(drive, "tui")

/** v1 keeps some settings as state, in `kv.json`. Until they are written, they stand under this key. */
const state = "state"

/** With these, the same state draws the same frame, and a busy screen is still. The tips are picked at random. */
const defaults: JsonObject = { [state]: { animations_enabled: false, tips_hidden: true } }

const keybinds = (all: Json): Json =>
  isObject(all) ? Object.fromEntries(Object.entries(all).map(([name, keys]) => [keybindName(name), keys])) : all

/** A setting that v1 lacks is no loss where it asks for what v1 does anyway. */
const always = (path: string, fixed: Json): Move => [path, path, (value) => (value === fixed ? undefined : value)]

const moves: ReadonlyArray<Move> = [
  ["theme.mode", `${state}.theme_mode_lock`, (mode) => (mode === "system" ? undefined : mode)],
  ["theme.name", "theme"],
  ["keybinds", "keybinds", keybinds],
  ["plugins", "plugin", pluginList],
  ["leader.timeout", "leader_timeout"],
  ["scroll.speed", "scroll_speed"],
  ["scroll.acceleration", "scroll_acceleration.enabled"],
  ["diffs.view", "diff_style", (view) => (view === "unified" ? "stacked" : view)],
  ["diffs.wrap", `${state}.diff_wrap_mode`],
  ["animations", `${state}.animations_enabled`],
  ["terminal.title", `${state}.terminal_title_enabled`],
  ["session.sidebar", `${state}.sidebar`],
  ["session.scrollbar", `${state}.scrollbar_visible`],
  ["session.thinking", `${state}.thinking_mode`],
  always("session.tps", false),
  always("tabs.mode", "off"),
]

/** One wrong value in `tui.json` makes OpenCode discard the whole file. */
const shapeFor = (version: string): Shape => ({
  $schema: text,
  theme: text,
  keybinds: Object.fromEntries(keybindNames.map((name) => [name, keyRule])),
  plugin: new Rule("a list of names, paths or [name, options]", Array.isArray),
  plugin_enabled: anything,
  leader_timeout: count,
  attention: {
    enabled: flag,
    notifications: flag,
    sound: flag,
    volume: between(0, 1),
    sound_pack: text,
    sounds: anything,
  },
  prompt: { max_height: count, max_width: anything },
  scroll_speed: between(0.001, Infinity),
  scroll_acceleration: { enabled: flag },
  diff_style: ["auto", "stacked"],
  mouse: flag,
  ...(!/^1\.1[0-7]\./.test(version) && {
    cursor: { style: ["block", "underline", "line", "default"], blinking: flag },
  }),
  [state]: {
    theme_mode_lock: ["dark", "light"],
    diff_wrap_mode: ["word", "none"],
    animations_enabled: flag,
    terminal_title_enabled: flag,
    sidebar: ["auto", "hide"],
    scrollbar_visible: flag,
    thinking_mode: ["show", "hide"],
    tips_hidden: flag,
  },
})

function toV1Settings(settings: JsonObject, folder: string): JsonObject {
  const { plugin, ...rest } = respell(settings, moves)
  return { ...rest, plugin: Array.isArray(plugin) ? plugin.map((one: Json) => anchorPlugin(one, folder)) : plugin }
}

/** Writes `tui.json` and the state: Drive's defaults, under what the user has in the home folder, under `layers`. */
export const configureTui: Generation["configureTui"] = Effect.fnUntraced(function* ({ layout, version }, layers) {
  const own = yield* Effect.forEach(["tui.json", "tui.jsonc", "cli.json"], (name) =>
    readConfigFile(join(layout.config, name)),
  )
  const all = [
    ...own.map((layer) => toV1Settings(layer, layout.config)),
    ...layers.map((layer) => toV1Settings(layer, join(layout.project, ".opencode"))),
  ].reduce(mergeJson, defaults)
  const tabled = isTabled(version)
  if (tabled) yield* refuseTuiSettings(departures(all, shapeFor(version)))
  if (typeof all.theme === "string") yield* checkTheme(layout, all.theme, { generation: 1, tabled })
  const { [state]: kept, plugin = [], ...settings } = all
  const stateFile = join(layout.home, ".local", "state", "opencode", "kv.json")
  yield* writeAtomic(stateFile, stableJson(mergeJson(yield* readConfigFile(stateFile), kept as JsonObject)))
  const file = join(tuiFolder(layout), "tui.json")
  const theme = join(tuiFolder(layout), "theme.json")
  const ours = [pathToFileURL(pluginFile("v1/tui.js")).href, { theme }]
  yield* writeAtomic(file, stableJson({ ...settings, plugin: [ours, ...(plugin as ReadonlyArray<Json>)] }))
  yield* writeAtomic(theme, stableJson({ name: settings.theme, mode: (kept as JsonObject).theme_mode_lock }))
})
