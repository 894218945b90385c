export { Agent, query, type RunOptions } from "./agent.ts"
export { AgentError, ProviderError } from "./errors.ts"
export type * from "./events.ts"
export type { History } from "./history.ts"
export { connectMcp, type Mcp, type McpServer, type McpServerStatus } from "./mcp.ts"
export type { AssistantMessage, CallResult, Message, Part, ToolCall, Usage } from "./messages.ts"
export type { AgentOptions, ToolName } from "./options.ts"
export type {
  PermissionAnswer,
  PermissionHandler,
  PermissionMode,
  PermissionRequest,
} from "./permissions/permissions.ts"
export type {
  Effort,
  Provider,
  ProviderEvent,
  ProviderOptions,
  ProviderRequest,
  ToolSpec,
} from "./providers/provider.ts"
export type { Hooks, HookVerdict } from "./runtime.ts"
export type { Concern, JsonSchema, Tool, ToolContext, ToolResult } from "./tool.ts"
