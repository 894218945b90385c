import type { JsonObject } from "@drive/opencode/launch"
import { setupAgent } from "../job.ts"
import { readOnlyAgent, readTools } from "../plugin/protocol.ts"
import { type Generation, pluginFolder, withItem } from "./generation.ts"

/** An agent that is denied all but some actions. */
const agentWith = (allowed: ReadonlyArray<string>, asked: ReadonlyArray<string> = []): JsonObject => ({
  mode: "primary",
  permissions: Object.entries({ deny: ["*"], allow: allowed, ask: asked }).flatMap(([effect, actions]) =>
    actions.map((action) => ({ action, resource: "*", effect })),
  ),
})

export const v2: Generation = {
  config: (own, readOnly) =>
    readOnly
      ? {
          plugins: withItem(own.plugins, pluginFolder),
          agents: { [readOnlyAgent]: agentWith(readTools, ["external_directory"]) },
        }
      : { agents: { [setupAgent]: agentWith(["glob"]) } },
  defaultEnv: {},
  runFlags: ({ model }, url) => ({ model, server: url, standalone: url === undefined }),
  runTakesSigint: true,
}
