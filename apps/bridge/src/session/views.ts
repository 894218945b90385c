import { homedir } from "node:os"
import * as Effect from "effect/Effect"
import type { Choice, Engine, Setting } from "../engine.ts"

/** The commands that the bridge answers itself. */
export const ownCommands = [
  { name: "config", description: "Show the engine's settings" },
  { name: "model", description: "Show the current model and the catalog" },
] as const

const secret = /key$|token|secret|password|credential|authorization|^(env|headers)$/i
const longestValue = 200

/** Text as a code span, whatever it holds. */
const code = (text: string): string => `\`${text.replaceAll("`", "'").replace(/\s+/g, " ")}\``

/** A transcript is stored, and may be on a shared screen. */
function showValue({ name, value }: Setting): string {
  const hide = (key: string, member: unknown): unknown =>
    secret.test(key) && typeof member !== "number" ? "(hidden)" : member
  const json = JSON.stringify(hide(name, value), hide).replace(/\/\/[^/@"]*@/g, "//(hidden)@")
  return json.length > longestValue ? `${json.slice(0, longestValue)}…` : json
}

function configView(engine: Engine, settings: ReadonlyArray<Setting>): string {
  const lines = settings.map((setting) => {
    const source = setting.source.replace(`${homedir()}/`, "~/")
    return `- ${code(setting.name)} = ${code(showValue(setting))}, from ${code(source)}`
  })
  const change = engine.commands.some(({ name }) => name === "config")
    ? "Change one with `/config key=value`."
    : "To change one, edit its file and restart open-claude."
  return [`**${engine.name} settings**`, lines.join("\n") || "Every setting has its default.", change].join("\n\n")
}

function modelView({ models }: Engine, { model, effort }: Choice): string {
  const lines = models.map(
    ({ id, name, context }) =>
      `- ${name} (${code(id)}), ${context.toLocaleString("en")} tokens${id === model ? " **← current**" : ""}`,
  )
  const current = `**Model:** ${code(model)}${effort ? `, at ${effort} effort` : ""}`
  return [current, lines.join("\n"), "Switch with `/models`. The picker's choice goes with every prompt."].join("\n\n")
}

/** The bridge's own answer to a prompt, if it has one. */
export function viewFor(engine: Engine, text: string, choice: Choice): Effect.Effect<string, Error> | undefined {
  const [, name, rest] = /^\/(\w+)(?:\s+(.*))?$/s.exec(text.trim()) ?? []
  if (name === "model") return Effect.succeed(modelView(engine, choice))
  if (name !== "config" || (rest && engine.commands.some((command) => command.name === name))) return undefined
  return Effect.map(engine.settings, (settings) => configView(engine, settings))
}
