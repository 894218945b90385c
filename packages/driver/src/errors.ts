import type { LlmError } from "@drive/llm"
import type { ConfigError, OpenCodeError, UiElement, UiNode } from "@drive/opencode"
import type { FileSystemError, ProcessError } from "@drive/process"
import type { RenderError } from "@drive/render"
import { hideFrame, type InputError, type TerminalExitedError, type WithFrame } from "@drive/terminal"
import * as Data from "effect/Data"

export { LlmError } from "@drive/llm"
export { ConfigError, OpenCodeError } from "@drive/opencode"
export { FileSystemError, ProcessError } from "@drive/process"
export { RenderError } from "@drive/render"
export { InputError, TerminalExitedError } from "@drive/terminal"

/** What a wait was for did not come. `frame` is the screen at the deadline. */
export class UiWaitTimeoutError extends Data.TaggedError("UiWaitTimeoutError")<WithFrame> {
  constructor(fields: WithFrame) {
    super(fields)
    hideFrame(this)
  }
}

/** The TUI did not start, take input or answer in time. */
export class UiTimeoutError extends Data.TaggedError("UiTimeoutError")<WithFrame> {
  constructor(fields: WithFrame) {
    super(fields)
    hideFrame(this)
  }
}

/** More than one element, or more than one place with some text, fits a query. */
export class UiElementAmbiguousError extends Data.TaggedError("UiElementAmbiguousError")<{
  readonly message: string
  readonly matches: ReadonlyArray<Partial<UiElement>>
}> {}

/** More than one semantic node fits a query. */
export class UiNodeAmbiguousError extends Data.TaggedError("UiNodeAmbiguousError")<{
  readonly message: string
  readonly matches: ReadonlyArray<UiNode>
}> {}

/** This OpenCode, or this TUI, cannot do what was asked. */
export class UiCapabilityError extends Data.TaggedError("UiCapabilityError")<{
  readonly message: string
  readonly capability: string
}> {}

/** The target of a click or of focus is not on screen, or no longer is. */
export class UiTargetError extends Data.TaggedError("UiTargetError")<{ readonly message: string }> {}

/** A simulated tool or one of its calls was used in a way that cannot work. */
export class ToolError extends Data.TaggedError("ToolError")<{ readonly message: string; readonly cause?: unknown }> {}

/** A run ended with responses of the model's unused or unfinished. */
export class SettlementError extends Data.TaggedError("SettlementError")<{ readonly message: string }> {}

/** Something was asked of a run that it was not started for, or at the wrong time. */
export class LifecycleError extends Data.TaggedError("LifecycleError")<{ readonly message: string }> {}

/** What ends a whole run at once. */
export type BackendError = OpenCodeError | LlmError | ToolError | LifecycleError | UiCapabilityError

/** What an operation of `ui` can fail with. */
export type UiError =
  | UiWaitTimeoutError
  | UiTimeoutError
  | UiElementAmbiguousError
  | UiNodeAmbiguousError
  | UiTargetError
  | InputError
  | TerminalExitedError
  | FileSystemError
  | RenderError
  | BackendError

/** Every error of Drive's. */
export type DriverError = UiError | ConfigError | ProcessError | SettlementError
