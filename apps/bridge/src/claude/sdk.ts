import { spawn } from "node:child_process"
import type * as Sdk from "@anthropic-ai/claude-agent-sdk"
import { adoptGroup, codeOf, type ProcessGroup, messageOf } from "@drive/process"
import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { BridgeError } from "../errors.ts"

/** The Claude Agent SDK's module. */
export type ClaudeSdk = typeof Sdk

const missing = `The Claude Agent SDK is not installed. It is proprietary and about 300 MB, so it does not come with open-claude.
Install it beside open-claude (with -g, if that is global):
  npm install @anthropic-ai/claude-agent-sdk
Or use the built-in engine: open-claude --engine occ`

/** Loads the SDK, which is an optional peer. */
export const loadSdk: Effect.Effect<ClaudeSdk, BridgeError> = Effect.tryPromise({
  try: () => import("@anthropic-ai/claude-agent-sdk"),
  catch: (cause) =>
    new BridgeError({ message: codeOf(cause) === "ERR_MODULE_NOT_FOUND" ? missing : messageOf(cause), cause }),
})

/** Which of Claude Code's settings files apply. A project's own can run commands, so they need the user's trust. */
export function settingSourcesFor(trusted: boolean): Array<Sdk.SettingSource> {
  if (process.env.OPENCLAUDE_SETTING_SOURCES === "none") return []
  return trusted ? ["user", "project", "local"] : ["user"]
}

/** Where Claude Code works, and which settings it reads there. */
export type SettingsScope = Required<Pick<Sdk.Options, "cwd" | "settingSources">>

/** A running Claude Code. */
export interface ClaudeCode {
  readonly query: Sdk.Query
  send(message: Sdk.SDKUserMessage): void
  /** An error of the SDK's, with the last of what the process printed. */
  readonly explain: (cause: unknown) => BridgeError
}

const keptErrorOutput = 2000

/** Starts Claude Code. It ends with the scope, or with this process however that ends. */
export const startClaudeCode = Effect.fnUntraced(function* (
  sdk: ClaudeSdk,
  options: Sdk.Options & SettingsScope,
): Effect.fn.Return<ClaudeCode, BridgeError, Scope.Scope> {
  const input = yield* Queue.unbounded<Sdk.SDKUserMessage>()
  let group: ProcessGroup | undefined
  let printed = ""
  const spawnClaudeCodeProcess = ({ command, args, cwd, env }: Sdk.SpawnOptions): Sdk.SpawnedProcess => {
    const child = spawn(command, args, { cwd, env, detached: true })
    child.stderr.setEncoding("utf8").on("data", (text: string) => (printed = (printed + text).slice(-keptErrorOutput)))
    if (child.pid !== undefined)
      group = adoptGroup(child.pid, (ended) => child.once("exit", (code, signal) => ended({ code, signal })))
    return child
  }
  const explain = (cause: unknown): BridgeError =>
    new BridgeError({ message: `${messageOf(cause)}\n${printed}`.trim(), cause })
  const prompt = Stream.toAsyncIterable(Stream.fromQueue(input))
  const query = yield* Effect.acquireRelease(
    Effect.try({
      try: () =>
        sdk.query({
          prompt,
          options: {
            settingsDelivery: "initialize",
            ...options,
            spawnClaudeCodeProcess,
          },
        }),
      catch: explain,
    }),
    (open) =>
      Effect.andThen(
        Effect.sync(() => open.close()),
        () => group?.end ?? Effect.void,
      ),
  )
  return { query, explain, send: (message) => void Queue.offerUnsafe(input, message) }
})
