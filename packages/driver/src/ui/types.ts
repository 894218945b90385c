import type { Frame, Normalized, Viewport } from "@drive/frame"
import type { UiCommand, UiElement, UiNode, UiSnapshot, UiState } from "@drive/opencode"
import type { StillOptions } from "@drive/render"
import type { Modifiers, Mouse } from "@drive/terminal"
import type * as Effect from "effect/Effect"
import type { UiError } from "../errors.ts"
import type { ClickOptions, TextTarget, WaitForOptions, WaitOptions } from "../screen/types.ts"

type Op<A> = Effect.Effect<A, UiError>

/** An element or its `num`, a semantic node, or visible text. */
export type ClickTarget = number | UiElement | UiNode | string | RegExp | TextTarget

/** Input. Each action returns once the TUI has drawn its effect, and gives the state. */
export interface UiActions {
  /** Types text. A line break starts a new line and does not submit. */
  readonly type: (text: string) => Op<UiState>
  /** Types text and presses Enter. */
  readonly submit: (text: string) => Op<UiState>
  readonly paste: (text: string) => Op<UiState>
  /** Presses one character, or a named key such as `enter` or `pagedown`. */
  readonly press: (key: string, modifiers?: Modifiers) => Op<UiState>
  readonly enter: () => Op<UiState>
  readonly arrow: (direction: "up" | "down" | "left" | "right") => Op<UiState>
  readonly mouse: (mouse: Mouse) => Op<UiState>
  /** Clicks a target, waiting for it first if it is text. */
  readonly click: (target: ClickTarget, options?: ClickOptions) => Op<UiState>
  readonly focus: (target: number | UiElement | UiNode) => Op<UiState>
  /** Runs one of `commands` by its id, as its key would. `input` is for one that takes text after its slash name. */
  readonly dispatch: (id: string, input?: string) => Op<UiState>
  readonly resize: (viewport: Viewport) => Op<UiState>
}

/** Looking at the TUI as it is now. */
export interface UiReads {
  /** The screen as plain text. */
  readonly text: () => Op<string>
  /** The screen with its colours and cursor. */
  readonly capture: () => Op<Frame>
  /** The same, with fixed text where OpenCode shows a duration, a countdown or the instance's path. */
  readonly captureFixed: () => Op<Normalized>
  readonly matches: (text: string | RegExp) => Op<boolean>
  readonly state: () => Op<UiState>
  readonly snapshot: () => Op<UiSnapshot>
  /** The commands that can be run now, OpenCode's and its plugins'. */
  readonly commands: () => Op<ReadonlyArray<UiCommand>>
}

/** Waiting for the TUI, and saving what it shows. */
export interface UiWaits {
  /** Saves a PNG and gives its absolute path. It never replaces an earlier one. */
  readonly screenshot: (name?: string, options?: StillOptions) => Op<string>
  /** Waits for text, or until a predicate of the state holds. The predicate may give an Effect, which is run. */
  readonly waitFor: <E = never>(
    what: string | RegExp | ((state: UiState) => boolean | Effect.Effect<boolean, E>),
    options?: WaitForOptions,
  ) => Effect.Effect<void, UiError | E>
  /** Waits for exactly one element with this `num`, this id or these members. */
  readonly getElement: (query: number | string | Partial<UiElement>, options?: WaitOptions) => Op<UiElement>
  /** Waits for exactly one semantic node with this id or these members. */
  readonly getNode: (query: string | Partial<UiNode>, options?: WaitOptions) => Op<UiNode>
  /** Waits until the model is done, or held by the program, and the screen is still. The deadline is 30 s by default. */
  readonly settle: (options?: WaitOptions) => Op<void>
}

/** One TUI's screen, keyboard and mouse. */
export interface Ui extends UiActions, UiReads, UiWaits {}
