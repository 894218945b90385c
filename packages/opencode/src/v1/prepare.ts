import { cpSync, existsSync } from "node:fs"
import { join, relative } from "node:path"
import { complete, type FileSystemError, readTextIfPresent, tryFile, writeAtomic } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { pluginFile } from "../assets.ts"
import { checkConfig, configFiles, readConfigFile } from "../config-file.ts"
import type { ConfigError } from "../errors.ts"
import type { Generation, Setup } from "../generation.ts"
import { type JsonObject, stableJson } from "../json.ts"
import { pluginEnv } from "../protocol.ts"
import { simulatedConfig } from "../simulated-model.ts"
import { isTabled, serverShape, toV1Config } from "./config.ts"
import { supplyPluginPackage } from "./plugin-package.ts"
import { writeShell } from "./shell.ts"
import { tuiFolder } from "./tui-config.ts"

/** Has Git pass over the changes to a file, or stop doing so. A file that it does not track needs neither. */
const hideFromGit = ({ layout: { project } }: Setup, path: string, hide: boolean): Effect.Effect<void> =>
  existsSync(join(project, ".git"))
    ? Effect.ignore(
        complete(["git", "update-index", hide ? "--assume-unchanged" : "--no-assume-unchanged", "--", path], {
          cwd: project,
          env: { PATH: process.env.PATH },
        }),
      )
    : Effect.void

/** v1 reads a config only where it lies, so the file is in v1's spelling while the scope lasts. */
const respellFile = Effect.fnUntraced(function* (
  setup: Setup,
  path: string,
): Effect.fn.Return<void, ConfigError | FileSystemError, Scope.Scope> {
  const original = yield* readTextIfPresent(path)
  if (original === undefined) return
  const given = yield* readConfigFile(path)
  const config = toV1Config(given)
  if (isTabled(setup.version)) yield* checkConfig(relative(setup.layout.home, path), config, serverShape)
  const text = stableJson(config)
  if (text === stableJson(given)) return
  const restore = Effect.flatMap(readTextIfPresent(path), (now) =>
    now === text ? writeAtomic(path, original) : Effect.void,
  )
  yield* Effect.acquireRelease(Effect.andThen(writeAtomic(path, text), hideFromGit(setup, path, true)), () =>
    Effect.andThen(Effect.ignore(restore), hideFromGit(setup, path, false)),
  )
})

export const prepare: Generation["prepare"] = Effect.fnUntraced(function* (setup) {
  const { layout, model, password, simulated } = setup
  for (const path of configFiles(layout)) yield* respellFile(setup, path)
  const shell = yield* writeShell(layout, simulated.includes("shell"))
  const config = join(layout.drive, "opencode.json")
  // Unlike v2, v1 would stop to ask at the third equal call in a row, which a script makes on purpose.
  const base: JsonObject = { ...simulatedConfig(model), shell, share: "disabled", permission: { doom_loop: "allow" } }
  yield* writeAtomic(config, stableJson(toV1Config(base)), 0o600)
  yield* supplyPluginPackage(setup)
  const plugin = join(layout.config, "plugins", "opencode-drive.js")
  yield* tryFile("create", plugin, () => cpSync(pluginFile("v1/server.js"), plugin))
  return {
    server: {
      OPENCODE_SERVER_PASSWORD: password,
      [pluginEnv.version]: setup.version,
      OPENCODE_CONFIG: config,
      OPENCODE_CONFIG_CONTENT: JSON.stringify(simulated.includes("shell") ? { shell } : {}),
      OPENCODE_PRINT_LOGS: "1",
      // Without this there is no `websearch`.
      OPENCODE_ENABLE_EXA: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    },
    tui: { OPENCODE_SERVER_PASSWORD: password, OPENCODE_CONFIG_DIR: tuiFolder(layout) },
  }
})
