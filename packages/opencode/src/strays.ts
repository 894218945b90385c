import { afterOwnerEnds, endMarked, hasMark, uniqueId } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { pluginFile } from "./assets.ts"

/**
 * Gives a variable to start OpenCode with. Its shell commands, and whatever a plugin starts, leave its process group
 * but inherit the variable. Those that still run are ended with the scope, or with this process, however it ends.
 */
export const markStrays: Effect.Effect<Readonly<Record<string, string>>, never, Scope.Scope> = Effect.gen(function* () {
  const mark = `OPENCODE_DRIVE_MARK_${uniqueId()}`
  yield* Effect.acquireRelease(
    Effect.sync(() => afterOwnerEnds('exec "$@"', process.execPath, pluginFile("end-strays.cjs"), mark)),
    (dismiss) => Effect.map(endMarked(hasMark(mark)), dismiss),
  )
  return { [mark]: "1" }
})
