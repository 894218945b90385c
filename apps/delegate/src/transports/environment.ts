import { username } from "@drive/opencode/api"
import { parseConfig } from "@drive/opencode/config-file"
import { type JsonObject, mergeJson } from "@drive/opencode/json"
import type { Program } from "@drive/opencode/program"
import * as Effect from "effect/Effect"
import type { Fallible } from "../errors.ts"
import { readOnlyAgent } from "../job.ts"

// An agent's rules override the user's, so allowing `read` here would undo their limits on it. These only deny:
// every name that is not four letters long, and the tools that are but do more than read, grep, glob and list.
const denied = ["?", "??", "???", "?????*", "*_*", "edit", "bash", "task"]

const agent = { mode: "primary", description: "Reads and searches, and can do nothing else" }

const addedConfig: Record<Program["generation"], JsonObject> = {
  1: {
    // Refusing one of several calls refuses the others without a reason, which would end the turn with no answer.
    experimental: { continue_loop_on_deny: true },
    agent: { [readOnlyAgent]: { ...agent, permission: Object.fromEntries(denied.map((name) => [name, "deny"])) } },
  },
  2: {
    agents: {
      [readOnlyAgent]: { ...agent, permissions: denied.map((action) => ({ action, resource: "*", effect: "deny" })) },
    },
  },
}

/** The caller's environment, with the read-only agent, and a password for any port that OpenCode opens. */
export const environmentFor = (program: Program, cwd: string, password: string): Fallible<NodeJS.ProcessEnv> =>
  Effect.map(parseConfig(process.env.OPENCODE_CONFIG_CONTENT ?? "", "OPENCODE_CONFIG_CONTENT"), (own) => ({
    ...process.env,
    // `run` goes by this rather than by its working directory.
    PWD: cwd,
    OPENCODE_CONFIG_CONTENT: JSON.stringify(mergeJson(own, addedConfig[program.generation])),
    ...(program.generation === 1
      ? { OPENCODE_SERVER_USERNAME: username, OPENCODE_SERVER_PASSWORD: password }
      : { OPENCODE_PASSWORD: password }),
  }))
