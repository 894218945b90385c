import { digest } from "@drive/capture"
import type { UiCommand } from "@drive/driver"
import type { Frame, Viewport } from "@drive/frame"
import type { JsonObject, Survey } from "@drive/opencode"
import type { ScreenView } from "./settings.ts"
import { withoutNumbers } from "./failed-check.ts"
import type { StepOf } from "./step.ts"

/** All that a walk knows between two steps. */
export interface Observation extends ScreenView, Survey {
  readonly frame: Frame
  readonly viewport: Viewport
  readonly network: Exclude<StepOf<"network">["state"], "cut">
  /** The commands that a user could run now. */
  readonly commands: ReadonlyArray<UiCommand>
  /** The commands and keys that work here, and not at the prompt. */
  readonly local: ReadonlySet<string>
  /** The input schema of each tool that the model has been offered. */
  readonly tools: ReadonlyMap<string, JsonObject>
}

/** The part of an observation that actions and properties are given. */
export const viewOf = ({ screen, dialog, session, turn }: Observation): ScreenView => ({
  screen,
  dialog,
  session,
  turn,
})

/** Whether what is typed now goes into a prompt for the model. */
export const isAtPrompt = ({ dialog, editor }: Survey): boolean => dialog === null && editor?.kind === "prompt"

/** Whether the TUI and the server can talk. */
export const isConnected = ({ network }: Pick<Observation, "network">): boolean =>
  network === "up" || network === "slow"

/** Where in the TUI a walk is. In one place, the same steps can be taken. */
export function placeOf(seen: Observation): string {
  const { dialog, editor, session, local } = seen
  if (dialog !== null) return `dialog ${withoutNumbers(dialog)}`
  if (editor === null || editor.kind === "other") return `view ${digest([...local].toSorted()).slice(0, 6)}`
  return editor.kind !== "prompt" ? editor.kind : session === null ? "home" : "session"
}

/** Whether a place is one at the prompt. */
export const isPromptPlace = (place: string): boolean => place === "home" || place === "session"

/** What else may decide what a step does. */
export function circumstancesOf({ turn, network, viewport: { cols, rows }, session, editor }: Observation): string {
  const size = `${cols < 60 ? "narrow" : cols > 120 ? "wide" : ""}${rows < 20 ? "short" : ""}`
  return [turn, network, size, session === null, !editor?.text].join()
}
