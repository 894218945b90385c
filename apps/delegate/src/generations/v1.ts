import { join } from "node:path"
import { setupAgent } from "../job.ts"
import { splitModel } from "../transports/transport.ts"
import { type Generation, pluginFolder, withItem } from "./generation.ts"

export const v1: Generation = {
  config: (own, readOnly) => ({
    plugin: withItem(own.plugin, join(pluginFolder, "index.js")),
    // Refusing one of several calls refuses the others without a reason, which would end the turn with no answer.
    experimental: { continue_loop_on_deny: true },
    agent: readOnly ? {} : { [setupAgent]: { mode: "primary", permission: { "*": "deny", glob: "allow" } } },
  }),
  // With any plugin, v1 waits for an `npm install` of its own. Offline, npm's retries take 70 seconds.
  defaultEnv: { npm_config_fetch_retry_mintimeout: "100", npm_config_fetch_retry_maxtimeout: "1000" },
  objection: ({ OPENCODE_PURE = "" }) =>
    /^(1|true)$/i.test(OPENCODE_PURE)
      ? "OPENCODE_PURE turns off the plugin that hides the server's password from commands. Unset it."
      : undefined,
  runFlags({ model, directory }, url) {
    const parts = model === undefined ? undefined : splitModel(model)
    return { model: parts?.name ?? model, variant: parts?.variant, attach: url, dir: url && directory }
  },
  runTakesSigint: false,
}
