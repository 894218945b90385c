import type { Generation } from "../generation.ts"
import { follow } from "./events.ts"
import { load } from "./load.ts"
import { prepare } from "./prepare.ts"
import { checkKeybinds, configureTui } from "./tui-config.ts"

/** OpenCode 2. */
export const v2: Generation = {
  // With `--stdio` the server ends when its input closes, and keeps its password from shell commands.
  serverArgs: ["serve", "--stdio", "--port", "0"],
  tuiArgs: (url) => ["--server", url],
  prepare,
  configureTui,
  follow,
  load,
  checkTui: checkKeybinds,
}
