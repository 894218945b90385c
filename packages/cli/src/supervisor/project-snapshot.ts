import { cpSync, existsSync, renameSync } from "node:fs"
import { join } from "node:path"
import type { Layout } from "@drive/opencode"
import { type FileSystemError, freshCopy, removeInside, tryFile } from "@drive/process"
import * as Effect from "effect/Effect"

const snapshotOf = ({ drive }: Layout): string => join(drive, "files-at-start")

/** Puts the project back as it was before a script first ran in it, if one has. */
export const restoreProject = Effect.fnUntraced(function* (layout: Layout): Effect.fn.Return<void, FileSystemError> {
  if (!existsSync(snapshotOf(layout))) return
  yield* removeInside(layout.home, layout.project)
  yield* tryFile("restore", layout.project, () => renameSync(snapshotOf(layout), layout.project))
})

/** Gives a script the project as it was before its first run, and keeps a copy for the next. */
export const resetProject = Effect.fnUntraced(function* (layout: Layout): Effect.fn.Return<void, FileSystemError> {
  const draft = `${snapshotOf(layout)}.draft`
  yield* restoreProject(layout)
  yield* removeInside(layout.home, draft)
  // Half a copy must never pass for the project.
  yield* tryFile("copy", layout.project, () => {
    cpSync(layout.project, draft, { recursive: true, verbatimSymlinks: true, mode: freshCopy })
    renameSync(draft, snapshotOf(layout))
  })
})
