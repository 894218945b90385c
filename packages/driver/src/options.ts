import type { Viewport } from "@drive/frame"
import type { ModelOptions } from "@drive/llm"
import type { GenerationNumber, PluginChoice, Program, ProgramChoice, Theme } from "@drive/opencode"
import type { TerminalColors } from "@drive/terminal"
import type { ProjectOptions } from "./project.ts"
import type { SessionChoice } from "./session/opened.ts"
import type { Declaration } from "./tools/types.ts"

/** A server that is not Drive's. */
export interface OutsideServer {
  /** Such as `http://127.0.0.1:4096`. */
  readonly url: string
  /** For the user `opencode`. */
  readonly password?: string
}

/** Which OpenCode to run, and how. */
export interface OpenCodeOptions<G extends GenerationNumber = GenerationNumber> extends ProgramChoice<G> {
  /** Attaches the TUIs to this server. Drive then runs no server, model or tools. */
  readonly server?: OutsideServer
  /** Variables to add to the isolated environment. */
  readonly env?: Readonly<Record<string, string>>
  /** Shows the primary TUI in this process's terminal. */
  readonly visible?: boolean
  /** With `required`, a server or TUI that does not load Drive's plugin fails the launch. */
  readonly compatibility?: "preferred" | "required"
}

/** How to launch a TUI. */
export interface TuiOptions {
  /** 100x40 by default. */
  readonly viewport?: Viewport
  /** Records a video, which is exported at settlement. */
  readonly recording?: boolean
  /** The terminal's own colours. By default `dark`, or `light` while the theme's mode is that. */
  readonly colors?: TerminalColors
  /** Types a character at a time, this many milliseconds apart. In a recording that is exact, however busy the machine. */
  readonly typingMs?: number
}

/** The deadlines of the simulated model, in milliseconds. */
export interface LlmOptions {
  /** How long queued responses may go on playing once the program has ended; 30,000 by default. */
  readonly settlementTimeout?: number
  /** How long `llm.send` waits for a request. By default it has no deadline. */
  readonly requestTimeout?: number
}

/** What an instance is made from, whoever launches it. */
export interface InstanceOptions<
  E = unknown,
  R = never,
  G extends GenerationNumber = GenerationNumber,
> extends ProjectOptions<E, R> {
  readonly opencode?: OpenCodeOptions<G>
  /** Plugins to load, each with both of its halves. */
  readonly plugins?: ReadonlyArray<PluginChoice>
  /** An exported session, which each TUI opens. */
  readonly session?: SessionChoice
  /** The built-in tools to simulate. The others stay real. */
  readonly tools?: Declaration
  readonly llm?: LlmOptions
  /** Allows faults between the TUIs and the server. */
  readonly network?: boolean
  /**
   * Has the system confine OpenCode and its plugins. Whatever is pressed or called, they start no command, editor or
   * browser, and neither read nor write a file outside the instance. Where that cannot be had, the launch fails.
   */
  readonly harmless?: boolean
  /** Keeps the artifact folder when the run ends. */
  readonly keepArtifacts?: boolean
  /** Saves a trace of a run that passes, as one that fails always does. */
  readonly trace?: boolean
  /** The milliseconds that each wait of `ui` gets, `settle` included, unless it is given its own. */
  readonly timeout?: number
}

/** What any kind of driver is made from. */
export interface DriverOptions<E = unknown, R = never> extends InstanceOptions<E, R> {
  /** With `false`, only the server is launched. */
  readonly tui?: TuiOptions | false
  /** With `manual`, nothing is. */
  readonly launch?: "automatic" | "manual"
}

/** What the command or the capture that runs a program adds to the program's own options. */
export interface OwnerOptions {
  /** A folder that the owner holds. The owner then also removes it, and reports a failed run. */
  readonly artifacts?: string
  /** An OpenCode that has been found already. */
  readonly program?: Program
  /** What the model says when nothing is queued. */
  readonly fallback?: ModelOptions["fallback"]
  /** Loaded after the program's own. */
  readonly plugins?: ReadonlyArray<PluginChoice>
  /** Wins over the program's own. */
  readonly session?: SessionChoice
  /** Wins over the project's theme. */
  readonly theme?: Theme
  /** Wins over the options of the primary TUI or, where there is none, of each that the program launches. */
  readonly tui?: TuiOptions
}
