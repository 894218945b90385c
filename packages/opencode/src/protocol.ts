import type { Json, JsonObject } from "./json.ts"
import type { Survey, UiBox, UiCommand, UiSnapshot, UiState } from "./widgets.ts"

/** Raised with any change that an older plugin or driver would misread. */
export const protocolVersion = 1

/** The OSC number of the barrier: sent after input, and sent back by the TUI half once that input is drawn. */
export const barrierOsc = 7770

/** The variables through which Drive speaks to its plugin. */
export const pluginEnv = {
  socket: "OPENCODE_DRIVE_LINK",
  tui: "OPENCODE_DRIVE_TUI",
  version: "OPENCODE_DRIVE_VERSION",
  shellCall: "OPENCODE_DRIVE_SHELL_CALL",
  holdTimers: "OPENCODE_DRIVE_HOLD_TIMERS",
  keepAlive: "OPENCODE_DRIVE_KEEP_ALIVE",
  limits: "OPENCODE_DRIVE_LIMITS",
  secondStage: "OPENCODE_DRIVE_SECOND_STAGE",
  forbidden: "OPENCODE_DRIVE_FORBIDDEN",
} as const

/** The header in which the server half says what a model request is for. */
export const kindHeader = "x-drive-kind"

/** The built-in tools that Drive can simulate. */
export const simulatedTools = ["shell", "webfetch", "websearch", "write"] as const
export type SimulatedTool = (typeof simulatedTools)[number]

/** All that a confined process may do. Paths are real ones, and a folder stands for everything below it. */
export interface Limits {
  readonly write: ReadonlyArray<string>
  readonly read: ReadonlyArray<string>
  /** Folders of which it may see the names, and no more. */
  readonly list?: ReadonlyArray<string>
  /** The programs that it may start, besides itself. They are confined as it is. */
  readonly run: ReadonlyArray<string>
  /** The TCP ports that it may connect to. */
  readonly ports: ReadonlyArray<number>
}

/** How each half of the plugin opens. */
export interface Hello {
  readonly role: "server" | "tui"
  readonly protocol: number
  /** OpenCode's version. */
  readonly version: string
  readonly capabilities: ReadonlyArray<string>
  /** Which TUI this is. */
  readonly tui?: string
  /** In a harmless instance, whether the process has found that the system does hold it to its limits. */
  readonly confined?: boolean
}

/** A tool that exists only for a run. */
export interface DynamicTool {
  readonly name: string
  readonly description: string
  readonly inputSchema: JsonObject
  readonly outputSchema?: JsonObject
  /** The action under which permission rules apply; the tool's name by default. */
  readonly permission?: string
  /** Unless `codemode` is false, the model reaches the tool only through `execute`. */
  readonly options?: { readonly codemode?: boolean; readonly namespace?: string }
}

/** The name by which the model calls a dynamic tool. */
export const effectiveName = ({ name, options }: DynamicTool): string =>
  options?.namespace === undefined ? name : `${options.namespace.replaceAll(".", "_")}_${name}`

/** The tools that Drive answers. */
export interface ToolSet {
  readonly simulated: ReadonlyArray<SimulatedTool>
  readonly dynamic: ReadonlyArray<DynamicTool>
}

/** Where a tool call comes from. `id` is the model's call id. */
export interface CallContext {
  readonly id: string
  readonly sessionID: string
  readonly messageID: string
  readonly agent: string
}

/** A tool call that has passed OpenCode's permission rules. */
export interface CallRequest {
  readonly name: string
  readonly input: Json
  readonly context: CallContext
}

/** Part of a dynamic tool's result. A file's `data` is in base64. */
export type Content =
  | { readonly type: "text"; readonly text: string }
  | { readonly type: "file"; readonly data: string; readonly mime: string; readonly name?: string }

/** What a call yields, so far or in the end. Each kind of tool uses the members that mean something to it. */
export interface CallOutput {
  readonly output?: string
  readonly exit?: number
  readonly truncated?: boolean
  readonly timeout?: boolean
  readonly contentType?: string
  readonly provider?: string
  readonly structured?: Json
  readonly content?: ReadonlyArray<Content>
}

/** How a call ends. */
export type CallOutcome = { readonly result: CallOutput } | { readonly error: string }

/** What Drive answers. A tool call has a connection to itself, and closing that interrupts it. */
export interface DriveApi {
  hello(hello: Hello): ToolSet
  call(request: CallRequest): CallOutcome
  /** The TUI has read a paste to its end. */
  pasted(params: null): void
}

/** What the caller of a tool answers. */
export interface CallApi {
  progress(update: CallOutput): void
}

/** What the server half answers. */
export interface ServerApi {
  tools(set: ToolSet): void
  /** Whether the server has imported any of these files, or one below any of these folders. */
  hasImported(paths: ReadonlyArray<string>): boolean
}

/** Fixed text that stands in a widget in place of text that varies between runs. */
export interface FixedText {
  readonly name: string
  readonly text: string
  readonly box: UiBox
}

/** What the TUI half answers. */
export interface TuiApi {
  /** Waits until every plugin has loaded and the prompt takes input, and gives what the TUI says went wrong on the way. */
  ready(params: null): ReadonlyArray<string>
  /** What has been thrown by the views of plugins so far. */
  crashes(params: null): ReadonlyArray<string>
  state(params: null): UiState
  snapshot(params: null): UiSnapshot
  survey(params: null): Survey
  /** Has the next frame write every cell. */
  repaint(params: null): void
  /** Fires the held timers that were set for at most this many milliseconds. */
  fireTimers(upToMs: number): void
  /** The commands that can be run now. */
  commands(params: null): ReadonlyArray<UiCommand>
  /** Runs a command. Returns whether it was among those. */
  dispatch(command: { readonly id: string; readonly input?: string | undefined }): boolean
  /** The id of the session that is open, if one is. */
  session(params: null): string | null
  openSession(id: string): void
  /** Where an element is, if it is on screen. */
  locate(num: number): UiBox | null
  /** Returns whether there is such an element. */
  focus(num: number): boolean
  /** Puts text into the focused editor. Returns whether there is one. */
  insert(text: string): boolean
  /** Waits until the TUI has taken a new size. */
  resized(size: { readonly cols: number; readonly rows: number }): void
  /** Shows fixed text in place of durations, countdowns and the instance's path. Returns whether there were any. */
  fixText(params: null): boolean
  /** Undoes `fixText`, and gives where the fixed text stood. */
  restoreText(params: null): ReadonlyArray<FixedText>
  /** What the TUI is still working on, if anything. With `idle`, that includes seeing that the server is idle. */
  working(params: { readonly idle: boolean }): string | null
}
