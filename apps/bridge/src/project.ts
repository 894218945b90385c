import { createHash } from "node:crypto"
import { realpathSync, statSync } from "node:fs"
import * as Effect from "effect/Effect"
import { BridgeError } from "./errors.ts"

/** The one folder that a bridge works in. */
export interface Project {
  readonly id: string
  readonly directory: string
}

/** The release of OpenCode whose API the bridge speaks. */
export const apiVersion = "1.19.5"

/** The project in a folder, with links resolved. */
export const projectAt = (path: string): Effect.Effect<Project, BridgeError> =>
  Effect.suspend(() => {
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory() !== true) {
      return new BridgeError({ message: `There is no folder ${path}. Give --directory a project's folder.` })
    }
    const directory = realpathSync(path)
    return Effect.succeed({ directory, id: createHash("sha256").update(directory).digest("hex").slice(0, 40) })
  })
