import { cpSync } from "node:fs"
import { dirname, join } from "node:path"
import { tryFile, writeAtomic } from "@drive/process"
import * as Effect from "effect/Effect"
import { pluginFile } from "../assets.ts"
import { configFiles, readConfigFile } from "../config-file.ts"
import type { Generation, InstanceSetup } from "../generation.ts"
import { reportConfigProblems } from "../ignored-settings.ts"
import { type JsonObject, stableJson } from "../json.ts"
import { simulatedConfig } from "../simulated-model.ts"
import { writeStandInShell } from "../stand-in.ts"
import { configEntries } from "../user-plugins/format.ts"
import { generationFacts, isKnownRelease } from "../versions.ts"
import { passedOver, pluginEntry } from "./plugin-format.ts"

/** The config that lies under the project's own. */
export const baseConfig = ({
  model,
  plugins = [],
}: Pick<InstanceSetup, "model"> & Partial<InstanceSetup>): JsonObject => ({
  ...simulatedConfig(model),
  plugins: [
    // These would look for model servers of the user's on loopback.
    ...["ollama", "lmstudio", "vllm"].map((local) => `-opencode.provider.${local}`),
    ...configEntries(plugins, "server").map(pluginEntry),
  ],
})

export const prepare: Generation["prepare"] = Effect.fnUntraced(function* (setup) {
  const { layout, password, simulated } = setup
  const config = join(layout.drive, "opencode.json")
  const plugin = join(layout.config, "plugins", "opencode-drive")
  for (const path of configFiles(layout)) {
    const given = yield* readConfigFile(path)
    if (Object.keys(given).length === 0 || !isKnownRelease(setup.version)) continue
    const { serverProblems } = yield* Effect.promise(() => import("./settings.ts"))
    const unloadable = yield* Effect.forEach(["plugins", "plugin"], (key) =>
      passedOver(given[key], { half: "server", folder: dirname(path), key }),
    )
    yield* reportConfigProblems(setup, { file: path, own: setup.own.config }, [
      ...serverProblems(given),
      ...unloadable.flat(),
    ])
  }
  yield* writeAtomic(config, stableJson(baseConfig(setup)), 0o600)
  yield* tryFile("create", plugin, () => cpSync(pluginFile("v2"), plugin, { recursive: true }))
  const shell = setup.harmlessShell ?? (simulated.includes("shell") ? yield* writeStandInShell(layout) : undefined)
  return {
    server: {
      ...generationFacts[2].signIn(password),
      OPENCODE_CONFIG: config,
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ shell }),
      OPENCODE_PRINT_LOGS: "1",
    },
    tui: generationFacts[2].signIn(password),
  }
})
