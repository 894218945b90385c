import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { writeAtomic } from "@drive/process"
import * as Effect from "effect/Effect"
import { pluginFile } from "../assets.ts"
import { readConfigFile } from "../config-file.ts"
import type { Layout } from "../environment.ts"
import type { Generation } from "../generation.ts"
import { dropTuiProblems, themeProblems } from "../ignored-settings.ts"
import { isObject, type Json, type JsonObject, mergeJson, stableJson } from "../json.ts"
import { anchorPlugin, readTuiLayers, type TuiLayer } from "../tui-settings.ts"
import { configEntries } from "../user-plugins/format.ts"
import { isKnownRelease } from "../versions.ts"
import { keybindName } from "./keybinds.ts"
import { type SettingMove, pluginList, applyMoves } from "./convert.ts"

/** The folder of the `tui.json` that v1 reads last. */
export const tuiFolder = ({ drive }: Layout): string => join(drive, "tui")

/** v1 keeps some settings as state, in `kv.json`. Until they are written, they stand under this key. */
const state = "state"

/** With these, the same state draws the same frame, and a busy screen is still. The tips are picked at random. */
const defaults: JsonObject = { [state]: { animations_enabled: false, tips_hidden: true } }

const keybinds = (all: Json): Json =>
  isObject(all) ? Object.fromEntries(Object.entries(all).map(([name, keys]) => [keybindName(name), keys])) : all

/** A setting that v1 lacks is no loss where it asks for what v1 does anyway. */
const always = (path: string, fixed: Json): SettingMove => [
  path,
  path,
  (value) => (value === fixed ? undefined : value),
]

const moves: ReadonlyArray<SettingMove> = [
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

function toV1Settings({ settings, folder }: TuiLayer): JsonObject {
  const { plugin, ...rest } = applyMoves(settings, moves)
  return { ...rest, plugin: Array.isArray(plugin) ? plugin.map((one: Json) => anchorPlugin(one, folder)) : plugin }
}

/** Writes `tui.json` and the state: Drive's defaults, under the user's settings. */
export const configureTui: Generation["configureTui"] = Effect.fnUntraced(function* (setup, overrides) {
  const { layout, version } = setup
  const layers = yield* readTuiLayers(layout, overrides)
  const all = layers.map(toV1Settings).reduce(mergeJson, {})
  const own = [setup.own.tuiConfig, ...overrides].map((settings) => toV1Settings({ settings, folder: layout.project }))
  const problems = [...(yield* themeProblems(setup, { all, path: ["theme"] }, ["theme"]))]
  if (layers.length > 0 && isKnownRelease(version))
    problems.push(...(yield* Effect.promise(() => import("./settings.ts"))).tuiProblems(all, version))
  yield* dropTuiProblems(setup, { all, own }, problems)
  const { [state]: kept, plugin = [], ...settings } = mergeJson(defaults, all)
  const stateFile = join(layout.home, ".local", "state", "opencode", "kv.json")
  yield* writeAtomic(stateFile, stableJson(mergeJson(yield* readConfigFile(stateFile), kept as JsonObject)))
  const file = join(tuiFolder(layout), "tui.json")
  const theme = join(tuiFolder(layout), "theme.json")
  const ours = [pathToFileURL(pluginFile("v1/tui.js")).href, { theme }]
  yield* writeAtomic(
    file,
    stableJson({
      ...settings,
      plugin: [ours, ...(plugin as ReadonlyArray<Json>), ...configEntries(setup.plugins, "tui")],
    }),
  )
  const mode = (kept as JsonObject).theme_mode_lock
  yield* writeAtomic(theme, stableJson({ name: settings.theme, mode }))
  return { light: mode === "light", system: settings.theme === "system" }
})
