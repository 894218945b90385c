import { join } from "node:path"
import { type FileSystemError, writeAtomic } from "@drive/process"
import * as Effect from "effect/Effect"
import { readConfigFile } from "../config-file.ts"
import type { ConfigError } from "../errors.ts"
import type { InstanceSetup, TuiLook } from "../generation.ts"
import { dropTuiProblems, reportProblems, themeProblems } from "../ignored-settings.ts"
import { isObject, type Json, type JsonObject, mergeJson, stableJson } from "../json.ts"
import { didYouMean, sentences } from "../suggest.ts"
import { anchorPlugin, readTuiLayers, type TuiLayer } from "../tui-settings.ts"
import { configEntries } from "../user-plugins/format.ts"
import { isKnownRelease } from "../versions.ts"
import { keybindNames } from "./keybinds.ts"
import { passedOver, pluginEntry } from "./plugin-format.ts"

/** With these, the same state draws the same frame, and a busy screen is still. */
const defaults: JsonObject = {
  animations: false,
  cursor: { blinking: false },
  session: { tps: false },
  // A checkout would show this bar, whose icon follows the machine's load.
  debug: { devtools: false },
}

/** Where the TUI keeps its settings. */
export const cliFile = ({ layout }: InstanceSetup): string => join(layout.config, "cli.json")

/** A plugin as `cli.json` lists it. A relative path is meant from `folder`, where it was written. */
function listedPlugin(given: Json, folder: string): Json {
  const entry = pluginEntry(given)
  return isObject(entry)
    ? { ...entry, package: anchorPlugin(entry.package ?? null, folder) }
    : anchorPlugin(entry, folder)
}

/** Settings spelled as in `tui.jsonc`, which v2 ignores, converted for `cli.json`. Its own spellings pass through. */
function toCliSettings({ settings, folder }: TuiLayer): JsonObject {
  const { $schema: _, theme, scroll_speed, scroll_acceleration, leader_timeout, diff_style, ...more } = settings
  const { plugin, plugin_enabled, plugins, ...rest } = more
  const switches = Object.entries(isObject(plugin_enabled) ? plugin_enabled : {}).map(([id, on]) =>
    on ? id : `-${id}`,
  )
  const listed = [plugin ?? [], plugins ?? [], switches].flat().map((entry) => listedPlugin(entry, folder))
  const acceleration = isObject(scroll_acceleration) ? scroll_acceleration.enabled : scroll_acceleration
  const converted: ReadonlyArray<readonly [Json | undefined, JsonObject]> = [
    [theme, { theme: typeof theme === "string" ? { name: theme } : theme }],
    [scroll_speed, { scroll: { speed: scroll_speed } }],
    [acceleration, { scroll: { acceleration } }],
    [leader_timeout, { leader: { timeout: leader_timeout } }],
    [diff_style, { diffs: { view: diff_style === "stacked" ? "unified" : diff_style } }],
    [listed[0], { plugins: listed }],
  ]
  return converted.reduce((all, [given, part]) => (given === undefined ? all : mergeJson(all, part)), rest)
}

/** Writes `cli.json`: Drive's defaults, under the user's settings. */
export const configureTui = Effect.fnUntraced(function* (
  setup: InstanceSetup,
  overrides: ReadonlyArray<JsonObject>,
): Effect.fn.Return<TuiLook, ConfigError | FileSystemError> {
  const { layout } = setup
  // What Drive wrote before is not the user's, or a setting that they have since taken out would stay.
  const memo = join(layout.drive, "cli.json")
  const last = yield* readConfigFile(memo)
  const found = yield* readConfigFile(cliFile(setup))
  const own = stableJson(found) === last.written && isObject(last.own) ? last.own : found
  const layers = yield* readTuiLayers(layout, overrides, own)
  const given = layers.map(toCliSettings).reduce(mergeJson, {})
  const problems = [...(yield* themeProblems(setup, { all: given, path: ["theme", "name"] }, ["theme", "base"]))]
  if (layers.length > 0 && isKnownRelease(setup.version)) {
    const { tuiProblems } = yield* Effect.promise(() => import("./settings.ts"))
    problems.push(...tuiProblems(given))
  }
  const programs = [setup.own.tuiConfig, ...overrides].map((settings) =>
    toCliSettings({ settings, folder: layout.project }),
  )
  yield* dropTuiProblems(setup, { all: given, own: programs }, problems)
  const listed = [given.plugins ?? []].flat() as Array<Json>
  const unloadable = yield* passedOver(listed, { half: "tui", folder: layout.project, key: "plugins" })
  yield* reportProblems(setup, { what: "TUI settings", own: programs }, unloadable)
  const plugins = [...listed, ...configEntries(setup.plugins, "tui").map(pluginEntry)]
  const all: JsonObject = { ...mergeJson(defaults, given), ...(plugins.length > 0 && { plugins }) }
  yield* writeAtomic(memo, stableJson({ own, written: stableJson(all) }))
  yield* writeAtomic(cliFile(setup), stableJson(all))
  const { name, mode } = isObject(all.theme) ? all.theme : ({} as JsonObject)
  return { light: mode === "light", system: name === "system" }
})

/** A TUI converts v1's key names in `cli.json` as it boots. One that is still unknown then has been ignored. */
export const checkKeybinds = Effect.fnUntraced(function* (
  setup: InstanceSetup,
): Effect.fn.Return<void, ConfigError | FileSystemError> {
  const { keybinds } = yield* readConfigFile(cliFile(setup))
  if (!isKnownRelease(setup.version) || !isObject(keybinds)) return
  const unknown = Object.keys(keybinds).filter((name) => !keybindNames.includes(name))
  const problems = unknown.map((name) => ({
    path: ["keybinds", name],
    message: sentences(`keybinds.${name} is not a command.`, didYouMean(name, keybindNames)),
  }))
  yield* reportProblems(setup, { what: "TUI settings", own: [setup.own.tuiConfig] }, problems)
})
