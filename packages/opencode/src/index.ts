export { Activity } from "./activity.ts"
export { countAnnouncements } from "./announcements.ts"
export { authorization, type Endpoint, getJson, username } from "./api.ts"
export { findBun, pinnedBun } from "./bun.ts"
export { cacheFolder, type Progress, stderrProgress } from "./cache.ts"
export { checkoutGeneration, compiledFolder, notACheckout } from "./checkout.ts"
export { type ClientOf, mismatchedClient, type OpenCodeClient, type V1Client } from "./client.ts"
export { parseConfig, readConfigFile } from "./config-file.ts"
export {
  isolatedEnv,
  isolationFiles,
  type Layout,
  layoutOf,
  ordinaryBoot,
  quickBoot,
  seededRandom,
} from "./environment.ts"
export { ConfigError, OpenCodeError } from "./errors.ts"
export {
  describeRequest,
  type Generation,
  type Loaded,
  type Observer,
  type OwnSettings,
  type InstanceSetup,
  type Vocabulary,
} from "./generation.ts"
export { generationOf } from "./generations.ts"
export { confine } from "./harmless/confinement.ts"
export { isObject, type Json, type JsonObject, mergeJson, stableJson } from "./json.ts"
export { shieldLinkedHome } from "./linked-folders.ts"
export { missingModel } from "./missing-model.ts"
export { isWrapper, probeGeneration, probeVersion } from "./probe.ts"
export {
  checkGeneration,
  type FindError,
  findProgram,
  type GenerationNumber,
  parseProgramChoice,
  type Program,
  type ProgramChoice,
} from "./program.ts"
export {
  barrierOsc,
  type CallApi,
  type CallContext,
  type CallOutcome,
  type CallOutput,
  type CallRequest,
  type Content,
  type DriveApi,
  type DynamicTool,
  effectiveName,
  type FixedText,
  type Hello,
  pluginEnv,
  protocolVersion,
  type ServerApi,
  type SimulatedTool,
  simulatedTools,
  type ToolSet,
  type TuiApi,
} from "./protocol.ts"
export { fetchRelease } from "./release.ts"
export { logTail, startServer } from "./server.ts"
export { readSessionFile, type SessionFile } from "./session-file.ts"
export { simulatedModel } from "./simulated-model.ts"
export type { SessionNews } from "./step.ts"
export { didYouMean, sentences } from "./suggest.ts"
export {
  builtInThemes,
  installTheme,
  isThemePath,
  lackingColors,
  readTheme,
  type Theme,
  themeColors,
  themeFiles,
} from "./themes.ts"
export type { RecordedCall, RecordedReply, SessionNow, Transcript } from "./transcript.ts"
export { findPlugin, type PluginChoice, projectPluginFolders } from "./user-plugins/find.ts"
export { linkPlugins } from "./user-plugins/link.ts"
export { optionalMembers, problemsWith, satisfying } from "./validate.ts"
export { generationFacts, isVersion, newestGeneration, pinnedV1Version, pinnedVersion } from "./versions.ts"
export type { ClickSpot, Survey, UiCommand, UiElement, UiNode, UiSnapshot, UiState } from "./widgets.ts"
export { markStrays } from "./strays.ts"
