// What the published package gives programs.
export { type JsonValue, Llm, type LlmRequest } from "@drive/llm"
export type { Frame, Viewport } from "@drive/frame"
export type {
  GenerationNumber,
  Json,
  JsonObject,
  OpenCodeClient,
  PluginChoice,
  UiCommand,
  UiElement,
  UiNode,
  UiSnapshot,
  UiState,
  V1Client,
} from "@drive/opencode"
export type { Modifiers, Mouse, TerminalColors } from "@drive/terminal"
export type { Capabilities } from "./capabilities.ts"
export * as OpenCodeDriver from "./driver.ts"
export * as Errors from "./errors.ts"
export type { Network } from "./network.ts"
export type { InstanceOptions, LlmOptions, OpenCodeOptions, OutsideServer, TuiOptions } from "./options.ts"
export type { ProjectFs } from "./project-fs.ts"
export type { Project, Setup, SetupContext } from "./project.ts"
export { AbsolutePath, Compatibility, decodeAbsolutePath, decodeRunReport, RunReport } from "./report.ts"
export type { Recording } from "./screen/recording.ts"
export type { ClickOptions, TextTarget, WaitForOptions, WaitOptions } from "./screen/types.ts"
export { defineScript } from "./script.ts"
export type {
  AutomaticScript,
  ManualScript,
  ManualScriptContext,
  Script,
  ScriptContext,
  ScriptDefinition,
} from "./script.ts"
export type { Server } from "./server.ts"
export type { SessionChoice } from "./session/opened.ts"
export type { GuardedLlm as LlmController } from "./settlement.ts"
export * as Tool from "./tools/types.ts"
export type { Tui } from "./tui.ts"
export type { Tuis } from "./tuis.ts"
export type { Driver, ServerDriver } from "./types.ts"
export type { ClickTarget, Ui, UiActions } from "./ui/types.ts"
export type { Conditions as NetworkConditions } from "./wire.ts"

// What the owners of a driver use.
export type { Action } from "./actions.ts"
export { artifactRoots, chooseArtifactRoot, dropEmptyRoot } from "./artifact-root.ts"
export {
  createFolders,
  holdArtifacts,
  type HolderApi,
  isRunName,
  lockOf,
  newArtifacts,
  removeArtifacts,
} from "./artifacts.ts"
export { saveTrace, saveWantedTrace, traceAsText, traceOf } from "./trace/write.ts"
export { keepFailure, reportFailure } from "./failure-report.ts"
export { driveHome, isName, mediaRoot, nameRule, openCodeLog } from "./home.ts"
export { checkName, MediaFolder, ownerOfMedia } from "./media.ts"
export { type DriverHandle, openDriver } from "./open.ts"
export type { DriverOptions } from "./options.ts"
export { copyProject } from "./project-copy.ts"
export { exportAll, type Exports, exportTimeline, videoOf } from "./screen/recording.ts"
export { openViewer, type Viewer } from "./screen/viewer.ts"
export { isScript } from "./script.ts"
export type { ToolCall } from "./tools/call.ts"
export { standardReply, standardText } from "./standard-reply.ts"
export type { RunningTui } from "./tui.ts"
export { primaryTui } from "./tuis.ts"
export type { TuiSession } from "./ui/session.ts"
export { serverWork, tuiWork } from "./ui/settle.ts"
