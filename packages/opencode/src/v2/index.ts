import * as Effect from "effect/Effect"
import type { Generation } from "../generation.ts"
import { effectClient } from "../client.ts"
import { generationFacts } from "../versions.ts"
import { follow } from "./events.ts"
import { load } from "./load.ts"
import { pluginFormat } from "./plugin-format.ts"
import { prepare } from "./prepare.ts"
import { sessions } from "./sessions.ts"
import { checkKeybinds, cliFile, configureTui } from "./tui-config.ts"

/** OpenCode 2. */
export const v2: Generation = {
  serverArgs: generationFacts[2].serverArgs,
  tuiArgs: (url) => ["--server", url],
  client: (endpoint) =>
    Effect.promise(() => import("./client.ts")).pipe(
      Effect.flatMap(({ makeClient }) => makeClient(endpoint)),
      Effect.cached,
      Effect.map(effectClient),
    ),
  pluginFormat,
  sessions,
  prepare,
  configureTui,
  watchedSettings: cliFile,
  follow,
  load,
  checkTui: checkKeybinds,
}
