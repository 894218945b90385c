import { cpSync, existsSync, lstatSync, realpathSync, renameSync } from "node:fs"
import { join } from "node:path"
import {
  complete,
  type FileSystemError,
  isInside,
  readTextIfPresent,
  tryFile,
  uniqueId,
  writeAtomic,
} from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { pluginFile } from "../assets.ts"
import { configFiles, readConfigFile } from "../config-file.ts"
import { ConfigError } from "../errors.ts"
import type { Generation, InstanceSetup } from "../generation.ts"
import { reportConfigProblems } from "../ignored-settings.ts"
import { type JsonObject, stableJson } from "../json.ts"
import { shieldLinkedFolder } from "../linked-folders.ts"
import { pluginEnv } from "../protocol.ts"
import { simulatedConfig } from "../simulated-model.ts"
import { configEntries } from "../user-plugins/format.ts"
import { generationFacts, isKnownRelease } from "../versions.ts"
import { toV1Config } from "./config.ts"
import { supplyPluginPackage } from "./plugin-package.ts"
import { writeShell } from "./shell.ts"
import { tuiFolder } from "./tui-config.ts"

/** Has Git pass over the changes to a file, or stop doing so. A `.git` that is no folder leads to someone's real index. */
const hideFromGit = ({ layout: { project } }: InstanceSetup, path: string, hide: boolean): Effect.Effect<void> =>
  lstatSync(join(project, ".git"), { throwIfNoEntry: false })?.isDirectory()
    ? Effect.ignore(
        complete(["git", "update-index", hide ? "--assume-unchanged" : "--no-assume-unchanged", "--", path], {
          cwd: project,
          env: { PATH: process.env.PATH },
        }),
      )
    : Effect.void

/** v1 reads a config only where it lies. While the scope lasts, the file is set aside for one in v1's spelling. */
const convertFile = Effect.fnUntraced(function* (
  setup: InstanceSetup,
  path: string,
): Effect.fn.Return<void, ConfigError | FileSystemError, Scope.Scope> {
  const given = yield* readConfigFile(path)
  const config = toV1Config(given)
  if (Object.keys(given).length > 0 && isKnownRelease(setup.version)) {
    const { serverProblems } = yield* Effect.promise(() => import("./settings.ts"))
    yield* reportConfigProblems(setup, { file: path, own: toV1Config(setup.own.config) }, serverProblems(config))
  }
  const text = stableJson(config)
  if (text === stableJson(given)) return
  const aside = join(setup.layout.drive, `config-${uniqueId()}`)
  // An edit that the user has made since then stays.
  const putBack = Effect.flatMap(readTextIfPresent(path), (now) =>
    now === text ? tryFile("restore", path, () => renameSync(aside, path)) : Effect.void,
  )
  const replace = Effect.all([
    tryFile("move", path, () => renameSync(path, aside)),
    writeAtomic(path, text, 0o600),
    hideFromGit(setup, path, true),
  ])
  yield* Effect.acquireRelease(replace, () => Effect.andThen(Effect.ignore(putBack), hideFromGit(setup, path, false)))
})

/** v1 writes into a project's config and its `.opencode`, as Drive must for it. Neither may happen in a real project. */
function refuseLinkedProject({ layout }: InstanceSetup): Effect.Effect<void, ConfigError> {
  const { project } = layout
  const written = [join(project, ".opencode"), ...configFiles(layout)].find(
    (path) => isInside(project, path) && existsSync(path),
  )
  if (written === undefined || !lstatSync(project).isSymbolicLink()) return Effect.void
  const message = `${project} is a link, and OpenCode 1 would write into ${realpathSync(written)}. Copy the project there instead. Its .opencode may stay a link.`
  return new ConfigError({ message })
}

export const prepare: Generation["prepare"] = Effect.fnUntraced(function* (setup) {
  const { layout, model, password, simulated } = setup
  yield* refuseLinkedProject(setup)
  yield* shieldLinkedFolder(join(layout.project, ".opencode"))
  for (const path of configFiles(layout).filter((file) => existsSync(file))) yield* convertFile(setup, path)
  const shell = setup.harmlessShell ?? (yield* writeShell(layout, simulated.includes("shell")))
  const config = join(layout.drive, "opencode.json")
  // Unlike v2, v1 would stop to ask at the third equal call in a row, which a script makes on purpose.
  const base: JsonObject = { ...simulatedConfig(model), shell, share: "disabled", permission: { doom_loop: "allow" } }
  yield* writeAtomic(config, stableJson(toV1Config({ ...base, plugin: configEntries(setup.plugins, "server") })), 0o600)
  yield* supplyPluginPackage(setup)
  const plugin = join(layout.config, "plugins", "opencode-drive.js")
  yield* tryFile("create", plugin, () => cpSync(pluginFile("v1/server.js"), plugin))
  return {
    server: {
      ...generationFacts[1].signIn(password),
      [pluginEnv.version]: setup.version,
      OPENCODE_CONFIG: config,
      OPENCODE_CONFIG_CONTENT: JSON.stringify(setup.harmlessShell || simulated.includes("shell") ? { shell } : {}),
      OPENCODE_PRINT_LOGS: "1",
      // Without this there is no `websearch`.
      OPENCODE_ENABLE_EXA: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    },
    tui: { ...generationFacts[1].signIn(password), OPENCODE_CONFIG_DIR: tuiFolder(layout) },
  }
})
