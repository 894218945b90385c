import { homedir } from "node:os"
import { pluginEnv, protocolVersion, type TuiApi } from "../protocol.ts"
import type { UiCommand } from "../widgets.ts"
import { drawn, echoBarriers } from "./barrier.ts"
import { isConfined } from "./confined.ts"
import { crashes } from "./crashes.ts"
import { holdTimers } from "./hold-timers.ts"
import { dial } from "./link.ts"
import { boxOf, readSnapshot, readState, type Renderer, shownWidgets, type Widget } from "./renderer.ts"
import { FrameRequests, surveyWidgets } from "./survey.ts"
import { watchUncaught } from "./uncaught.ts"
import { until } from "./until.ts"
import { TextFixer } from "./varying-text.ts"

/** What the TUI half needs of one OpenCode generation. */
export interface TuiHost {
  readonly renderer: Renderer
  readonly version: string
  readonly capabilities: ReadonlyArray<string>
  /** Whether it knows of a model and an agent. Until then it ignores Enter. */
  hasModel(): boolean
  /** The id of the session that is open. */
  session(): string | undefined
  openSession(id: string): void | Promise<void>
  /** The commands that can be run now. One that several layers offer may come more than once. */
  commands(): ReadonlyArray<UiCommand>
  dispatch(id: string, input?: string): void
  /** Whether, as far as this TUI has heard, a session is running. */
  isBusy(): boolean
  /** Whether a request has been taken up, and will get its answer only when the session's turn ends. */
  spansTurn?(request: Request): boolean
  /** The keys that have a binding just now. */
  boundKeys?(): ReadonlyArray<string>
  /** Waits until every plugin has had its turn, and gives why each that failed did. */
  loadPlugins(): Promise<ReadonlyArray<string>>
}

/** The titles of the toasts that are the TUI's only word of a plugin or theme that did not load. */
const failureToast = /^(Plugin failed: |\d+ plugins failed|Failed to load theme)/

/** A theme's toast has the reason after its title and its button. A plugin's reason is in the log. */
function loadFailuresAmong(widgets: ReadonlyArray<Widget>): Array<string> {
  const texts = widgets.flatMap(({ plainText = "" }) => (plainText.length > 1 ? [plainText] : []))
  return texts.flatMap((text, at) =>
    !failureToast.test(text) ? [] : text.includes("theme:") ? [`${text}: ${texts[at + 1]}`] : [text],
  )
}

/** Keeps the TUI's requests that have no answer yet. */
function trackRequests(): { readonly open: Set<Parameters<typeof fetch>>; readonly stop: () => void } {
  const { fetch } = globalThis
  const open = new Set<Parameters<typeof fetch>>()
  // The server drops an idle connection after five seconds. On a busy machine, that can cross with the next request.
  // A run with network faults must see the connections that OpenCode really keeps.
  const reuse = process.env[pluginEnv.keepAlive] ? {} : { keepalive: false }
  globalThis.fetch = Object.assign((...args: Parameters<typeof fetch>) => {
    open.add(args)
    const [request, init] = args
    return fetch(request, { ...init, ...reuse }).finally(() => open.delete(args))
  }, fetch)
  return { open, stop: () => (globalThis.fetch = fetch) }
}

/** Connects a TUI to Drive. Returns the function that undoes it. */
export async function connectTui(host: TuiHost): Promise<() => void> {
  const { renderer, version, capabilities } = host
  const requests = trackRequests()
  const shown = (): Array<Widget> => shownWidgets(renderer.root)
  const find = (target: number): Widget | undefined => shown().find(({ num }) => num === target)
  const loadFailures = (): Array<string> => loadFailuresAmong(shown())
  // Read at once, since a toast can be gone by the time that a slow server has loaded.
  const bootFailures = until(() => renderer.currentFocusedEditor !== null)
    .then(() => drawn(renderer))
    .then(loadFailures)
  const held = process.env[pluginEnv.holdTimers] ? bootFailures.then(holdTimers) : undefined
  const fixer = new TextFixer(renderer, homedir())
  // Only a TUI that is surveyed needs these.
  let painter: FrameRequests | undefined
  let uncaught: ReturnType<typeof watchUncaught> | undefined
  const drive = dial<TuiApi>({
    ready: async () => {
      await until(() => host.hasModel())
      const reasons = await host.loadPlugins()
      await until(() => renderer.currentFocusedEditor !== null)
      await held
      const toasts = [...(await bootFailures), ...loadFailures()]
      const unexplained = toasts.filter((toast) => !reasons.some((reason) => reason.startsWith(toast)))
      return [...new Set([...unexplained, ...reasons])]
    },
    crashes: () => [...crashes],
    fixText: () => fixer.start(),
    restoreText: () => fixer.undo(),
    session: () => host.session() ?? null,
    openSession: (id) => host.openSession(id),
    commands: () => host.commands().filter(({ id }, at, all) => all.findIndex((other) => other.id === id) === at),
    dispatch: ({ id, input }) => {
      const reachable = host.commands().some((command) => command.id === id)
      if (reachable) host.dispatch(id, input)
      return reachable
    },
    state: () => readState(renderer),
    snapshot: () => readSnapshot(renderer),
    survey: () => ({
      ...surveyWidgets(renderer),
      session: host.session() ?? null,
      keys: host.boundKeys?.() ?? [],
      framesAsked: (painter ??= new FrameRequests(renderer)).requests,
      uncaught: [...(uncaught ??= watchUncaught()).errors],
    }),
    repaint: () => (painter ??= new FrameRequests(renderer)).repaint(),
    fireTimers: async (upToMs) => (await held)?.fire(upToMs),
    locate: (num) => {
      const widget = find(num)
      return widget === undefined ? null : boxOf(widget)
    },
    focus: (num) => {
      const widget = find(num)
      widget?.focus()
      return widget?.focusable === true
    },
    insert: (text) => {
      renderer.currentFocusedEditor?.insertText(text)
      return renderer.currentFocusedEditor !== null
    },
    resized: ({ cols, rows }) => until(() => renderer.terminalWidth === cols && renderer.terminalHeight === rows),
    working: ({ idle }) => {
      const awaited = [...requests.open].some(([sent]) => !(sent instanceof Request && host.spansTurn?.(sent)))
      if (awaited) return "the TUI is waiting for the server"
      if (idle && host.isBusy()) return "the TUI has not seen the session end"
      return shown().some((widget) => widget.isHighlighting) ? "the TUI is highlighting code" : null
    },
  })
  drive.socket.unref()
  const stopEchoing = echoBarriers(renderer)
  const pasted = (): void => void drive.notify("pasted", null)
  renderer.keyInput.prependListener("paste", pasted)
  const tui = process.env[pluginEnv.tui]
  await drive.call("hello", {
    role: "tui",
    protocol: protocolVersion,
    version,
    capabilities,
    tui,
    confined: await isConfined(),
  })
  return () => {
    renderer.keyInput.off("paste", pasted)
    stopEchoing()
    requests.stop()
    uncaught?.stop()
    painter?.stop()
    void held?.then((timers) => timers.stop())
    drive.socket.destroy()
  }
}
