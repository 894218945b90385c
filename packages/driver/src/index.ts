export { Llm } from "@drive/llm"
export type { LlmRequest } from "@drive/llm"
export type { GuardedLlm as LlmController } from "./settlement.ts"
export type { Frame, Viewport } from "@drive/frame"
export type {
  GenerationNumber,
  Json,
  JsonObject,
  OpenCodeClient,
  UiElement,
  UiNode,
  UiSnapshot,
  UiState,
  V1Client,
} from "@drive/opencode"
export type { Modifiers, Mouse } from "@drive/terminal"
export * as OpenCodeDriver from "./driver.ts"
export type { Driver, ServerDriver } from "./driver.ts"
export * as Errors from "./errors.ts"
export type { Capabilities } from "./instance.ts"
export type { Network } from "./network.ts"
export type * from "./options.ts"
export type { ProjectFs } from "./project-fs.ts"
export type { SetupContext } from "./project.ts"
export type { Recording } from "./recording.ts"
export * from "./report.ts"
export { defineScript } from "./script.ts"
export type { AutomaticScript, ManualScript, ManualScriptContext, Script, ScriptContext } from "./script.ts"
export type { Server } from "./server.ts"
export * as Tool from "./tools/types.ts"
export type { Tui, Tuis } from "./tuis.ts"
export type * from "./ui/types.ts"
export type { Conditions as NetworkConditions } from "./wire.ts"
