import { isObject, type Json, type JsonObject } from "../json.ts"
import { each, type SettingMove, pluginList, applyMoves } from "./convert.ts"
import { v1Name } from "./vocabulary.ts"

type Permission = Readonly<Record<"action" | "resource" | "effect", string>>

const isPermission = (rule: Json): boolean =>
  isObject(rule) && [rule.action, rule.resource, rule.effect].every((part) => typeof part === "string")

/** Whether a rule's action, in which `*` stands for any text, takes in another. */
const covers = (pattern: string, action: string): boolean =>
  new RegExp(`^${pattern.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*")}$`).test(action)

/** v1 has one entry an action, so a pattern must stand before all that it covers. */
const broadestFirst = (a: string, b: string): number =>
  a.replaceAll("*", "").length - b.replaceAll("*", "").length || b.length - a.length

/** The rules that bear on one action, as v1 writes them. In both generations the later rule wins. */
function rulesFor(action: string, all: ReadonlyArray<Permission>): Json {
  const bearing = all.filter((rule) => covers(rule.action, action))
  const effects = new Map<string, string>()
  for (const { resource, effect } of bearing) {
    if (resource === "*") effects.clear()
    effects.delete(resource)
    effects.set(resource, effect)
  }
  return (effects.size === 1 ? effects.get("*") : undefined) ?? Object.fromEntries(effects)
}

/** v2's list of rules as v1's object. Anything else is left for OpenCode to refuse. */
function permissionObject(list: Json): Json {
  if (!Array.isArray(list) || !list.every(isPermission)) return list
  const rules = (list as ReadonlyArray<Permission>).map((rule) => ({ ...rule, action: v1Name(rule.action) }))
  const actions = [...new Set(rules.map(({ action }) => action))].toSorted(broadestFirst)
  return Object.fromEntries(actions.map((action) => [action, rulesFor(action, rules)]))
}

const permissions: SettingMove = ["permissions", "permission", permissionObject]

const models: ReadonlyArray<SettingMove> = [
  ["capabilities.tools", "tool_call"],
  ["capabilities.input", "modalities.input"],
  ["capabilities.output", "modalities.output"],
]

const providers: ReadonlyArray<SettingMove> = [
  ["package", "npm", (name) => (typeof name === "string" ? name.replace("@opencode/ai/providers/", "@ai-sdk/") : name)],
  ["settings", "options"],
  ["models", "models", each(models)],
]

const moves: ReadonlyArray<SettingMove> = [
  permissions,
  ["agents", "agent", each([permissions, ["system", "prompt"], ["disabled", "disable"]])],
  ["commands", "command"],
  ["plugins", "plugin", pluginList],
  ["providers", "provider", each(providers)],
  ["snapshots", "snapshot"],
  ["media", "attachment"],
  ["update", "autoupdate", (value) => (value === "notify" ? value : value !== "disable")],
  ["skills", "skills", (value) => (Array.isArray(value) ? { paths: value } : value)],
  ["mcp.servers", "mcp", each([["disabled", "enabled", (off) => !off]])],
]

/** A server config in v1's spelling. With `$schema` there, OpenCode does not write to the file. */
export const toV1Config = (config: JsonObject): JsonObject => ({
  $schema: "https://opencode.ai/config.json",
  ...applyMoves(config, moves),
})
