// An older Bun starts with the right to list any folder. It remembers those that it has looked for modules in, so it is
// shown the way to each that it may use, and then gives the right up.
import { type Limits, pluginEnv } from "../protocol.ts"
import { loadedLibraries, restrictSelf } from "./landlock.ts"

declare const Bun: { resolveSync(specifier: string, from: string): string }

const limits = JSON.parse(process.env[pluginEnv.limits] ?? "") as Limits
for (const folder of [...limits.read, ...limits.write]) {
  try {
    Bun.resolveSync("./drive/no-such-module", folder)
  } catch {
    // The search is all that was wanted.
  }
}
restrictSelf(loadedLibraries().libc, limits)
