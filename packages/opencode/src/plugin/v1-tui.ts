import { readFileSync, watch } from "node:fs"
import { basename, dirname } from "node:path"
import type { UiCommand } from "../widgets.ts"
import { crashes } from "./crashes.ts"
import type { Renderer } from "./renderer.ts"
import { connectTui } from "./tui-half.ts"
import { until } from "./until.ts"

/** A command in v1's keymap. */
interface Command extends Readonly<Partial<Record<"title" | "category" | "slashName" | "namespace", string>>> {
  readonly name: string
  readonly hidden?: boolean
}

/** The part of v1's TUI plugin interface that Drive uses. */
interface Api {
  readonly app: { readonly version: string }
  readonly renderer: Renderer
  readonly route: {
    readonly current: { readonly params?: { readonly sessionID?: string } }
    navigate(name: string, params: object): void
  }
  readonly state: {
    readonly ready: boolean
    readonly provider: ReadonlyArray<unknown>
    readonly session: { status(id: string): { readonly type: string } | undefined }
  }
  readonly theme: { set(name: string): boolean; mode(): string }
  readonly keymap: {
    dispatchCommand(name: string): unknown
    getCommandEntries(query: { readonly visibility: "reachable" }): ReadonlyArray<{ readonly command: Command }>
    getCommandBindings(query: {
      readonly visibility: "registered"
      readonly commands: ReadonlyArray<string>
    }): ReadonlyMap<string, ReadonlyArray<unknown>>
  }
  readonly keys: { formatBindings(bindings: ReadonlyArray<unknown>): string | undefined }
  readonly tuiConfig: { readonly plugin?: ReadonlyArray<string | readonly [string, unknown]> }
  readonly plugins: {
    list(): ReadonlyArray<{ readonly spec: string; readonly enabled: boolean; readonly active: boolean }>
  }
  readonly lifecycle: { onDispose(undo: () => void): void }
}

/** v1 reads its settings once, so the plugin applies each later theme that Drive writes to `file`. */
function followTheme({ theme, keymap }: Api, file: string): () => void {
  const watcher = watch(dirname(file), (_, changed) => {
    if (changed !== basename(file)) return
    const { name, mode } = JSON.parse(readFileSync(file, "utf8")) as { name?: string; mode?: string }
    if (name !== undefined) theme.set(name)
    if (mode !== undefined && mode !== theme.mode()) keymap.dispatchCommand("theme.switch_mode")
  })
  return () => watcher.close()
}

function commandsOf({ keymap, keys }: Api): ReadonlyArray<UiCommand> {
  const commands = keymap.getCommandEntries({ visibility: "reachable" }).map(({ command }) => command)
  const bindings = keymap.getCommandBindings({ visibility: "registered", commands: commands.map(({ name }) => name) })
  return commands.map(({ name, title, category, slashName, namespace, hidden }) => ({
    id: name,
    title,
    category,
    key: keys.formatBindings(bindings.get(name)?.slice(0, 1) ?? []) || undefined,
    slash: slashName,
    takesInput: false,
    palette: namespace === "palette" && hidden !== true,
  }))
}

/** Why each plugin failed, by the path that it is listed under. */
const reasons = new Map<string, string>()

/** v1 tells only its hidden console of a plugin that fails or whose slot throws, so this listens there. */
function overhear(): void {
  const { error } = console
  console.error = (...args: ReadonlyArray<unknown>) => {
    const [text, details] = args as readonly [unknown, Readonly<Record<string, string>> | undefined]
    if (text === "[tui.slot] plugin error")
      crashes.add(`The plugin ${details?.plugin} crashed in ${details?.slot}: ${details?.message}`)
    else if (typeof text === "string" && text.startsWith("[tui.plugin] ") && details?.path !== undefined)
      reasons.set(details.path, text.slice("[tui.plugin] ".length))
    error(...args)
  }
}

// Other plugins are imported before this one is started.
overhear()

/** The prompt shows only once every plugin has had its turn. */
async function loadPlugins({ renderer, tuiConfig, plugins }: Api): Promise<ReadonlyArray<string>> {
  await until(() => renderer.currentFocusedEditor !== null)
  const working = new Set(plugins.list().flatMap(({ spec, enabled, active }) => (active || !enabled ? [spec] : [])))
  return (tuiConfig.plugin ?? [])
    .map((entry) => (typeof entry === "string" ? entry : entry[0]))
    .filter((spec) => !working.has(spec))
    .map((spec) => `Plugin failed: ${spec.replace("file://", "")}: ${reasons.get(spec) ?? "it could not be imported"}`)
}

async function tui(api: Api, options: { readonly theme: string }): Promise<void> {
  const isRunning = (session = ""): boolean => (api.state.session.status(session)?.type ?? "idle") !== "idle"
  api.lifecycle.onDispose(followTheme(api, options.theme))
  const disconnect = await connectTui({
    renderer: api.renderer,
    version: api.app.version,
    capabilities: ["ui.barrier", "ui.state", "ui.focus", "ui.insert", "ui.commands"],
    hasModel: () => api.state.ready && api.state.provider.length > 0,
    session: () => api.route.current.params?.sessionID,
    openSession: (sessionID) => api.route.navigate("session", { sessionID }),
    commands: () => commandsOf(api),
    dispatch: (id) => api.keymap.dispatchCommand(id),
    isBusy: () => isRunning(api.route.current.params?.sessionID),
    spansTurn: ({ method, url }) =>
      method === "POST" && isRunning(/\/session\/([^/]+)\/(message|command|shell|summarize)\b/.exec(url)?.[1]),
    loadPlugins: () => loadPlugins(api),
  })
  api.lifecycle.onDispose(disconnect)
}

export default { id: "opencode-drive", tui }
