import { existsSync, realpathSync } from "node:fs"
import { relative, resolve } from "node:path"
import { inspect } from "node:util"
import type { PluginChoice, Program } from "@drive/opencode"
import { pathOf } from "@drive/process"
import type { ExploreSettings } from "./settings.ts"
import type { FailedCheck } from "./failed-check.ts"
import type { WalkStep } from "./step.ts"

/** A value as TypeScript, on one line. */
const literal = (value: unknown): string =>
  inspect(value, { depth: null, compact: true, breakLength: Infinity, maxArrayLength: null, maxStringLength: null })

/** The way from a program's folder to a file, as an import or a URL spells it. So both can move together. */
function wayTo(target: string | URL, folder: string): string {
  const way = relative(realpathSync(folder), realpathSync(pathOf(target)))
  return literal(`${way.startsWith("..") ? "" : "./"}${way.replace(/[%#?\\]/g, encodeURIComponent)}`)
}

function pluginSource(plugin: PluginChoice, folder: string): string {
  if (typeof plugin === "object" && "package" in plugin)
    return `{ package: ${pluginSource(plugin.package, folder)}, options: ${literal(plugin.options ?? {})} }`
  return existsSync(pathOf(plugin)) ? `new URL(${wayTo(plugin, folder)}, import.meta.url)` : literal(plugin)
}

function settingsOf(
  { module, opencode, plugins = [], ignore = [] }: ExploreSettings,
  program: Program,
  folder: string,
): Array<string> {
  const found = opencode?.dev
    ? { dev: resolve(opencode.dev) }
    : opencode?.command
      ? { command: program.command }
      : opencode
  return [
    module !== undefined && "...settings",
    found !== undefined && `opencode: ${literal(found)}`,
    plugins.length > 0 && `plugins: [${plugins.map((plugin) => pluginSource(plugin, folder)).join(", ")}]`,
    ignore.length > 0 && `ignore: ${literal(ignore)}`,
  ].filter((line) => line !== false)
}

/** A finding as a module for `opencode-drive run`, to lie in `folder`. */
export function programSource(
  settings: ExploreSettings,
  program: Program,
  { check, message }: FailedCheck,
  steps: ReadonlyArray<WalkStep>,
  folder: string,
): string {
  const { module } = settings
  return [
    `// ${message.replace(/[\p{Cc}\u2028\u2029]+/gu, " ")}`,
    `// Found on OpenCode ${program.version}. Under \`opencode-drive run\`, this fails until the bug is mended.`,
    "import { replay } from 'opencode-drive/explore'",
    ...(module === undefined ? [] : [`import { settings } from ${wayTo(module, folder)}`]),
    "",
    "export default replay({",
    ...settingsOf(settings, program, folder).map((line) => `  ${line},`),
    `  check: ${literal(check)},`,
    "  steps: [",
    ...steps.map((step) => `    ${literal(step)},`),
    "  ],",
    "})",
    "",
  ].join("\n")
}
