import type { ToolCall } from "./messages.ts"
import type { ToolContext, ToolResult } from "./types.ts"

/** Code that runs around each call, in every permission mode. A hook that throws fails the call. */
export interface Hooks {
  /** Runs before permission is asked. It can refuse the call, or replace its input. */
  beforeTool?(call: ToolCall, context: ToolContext): HookVerdict | void | Promise<HookVerdict | void>
  /** Runs after the tool. It can replace the result. */
  afterTool?(call: ToolCall, result: ToolResult, context: ToolContext): ToolResult | void | Promise<ToolResult | void>
}

/** What a `beforeTool` hook decided. */
export type HookVerdict = { readonly deny: string } | { readonly input: unknown }
