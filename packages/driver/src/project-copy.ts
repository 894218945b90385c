// Copies a real folder into an instance, so that nothing which OpenCode does there can reach the original.
import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync, statSync, symlinkSync } from "node:fs"
import { dirname, join, relative } from "node:path"
import { copyOver, type FileSystemError, isInside, tryFile } from "@drive/process"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"

const limit = { files: 500_000, gigabytes: 4 }

/** What a folder's copy is made of, by paths from the folder. */
interface Plan {
  readonly folders: Array<string>
  readonly files: Array<string>
  readonly links: Array<readonly [path: string, target: string]>
  readonly leftOut: Array<string>
  bytes: number
}

function survey(root: string, folder: string, plan: Plan): Plan {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = join(folder, entry.name)
    const source = join(root, path)
    const real = entry.isSymbolicLink() && existsSync(source) ? realpathSync(source) : undefined
    if (entry.isDirectory()) {
      plan.folders.push(path)
      survey(root, path, plan)
    } else if (real === root || (real !== undefined && isInside(root, real))) {
      plan.links.push([path, relative(dirname(source), real) || "."])
      // A `.git` that is a file, as a worktree has, leads to the real repository.
    } else if (entry.name !== ".git" && (entry.isFile() || (real !== undefined && statSync(real).isFile()))) {
      plan.files.push(path)
      plan.bytes += statSync(source).size
    } else plan.leftOut.push(path)
    if (plan.files.length > limit.files || plan.bytes > limit.gigabytes * 2 ** 30)
      throw new Error(`a project may have up to ${limit.files} files and ${limit.gigabytes} GB.`)
  }
  return plan
}

function copy(from: string, project: string): ReadonlyArray<string> {
  const root = realpathSync(from)
  if (isInside(root, project)) throw new Error("the instance lies inside it.")
  const { folders, files, links, leftOut } = survey(root, "", {
    folders: [],
    files: [],
    links: [],
    leftOut: [],
    bytes: 0,
  })
  for (const path of folders) mkdirSync(join(project, path), { recursive: true })
  // A prepared instance may have a link there, which a copy would write through.
  for (const path of files) copyOver(join(root, path), join(project, path))
  for (const [path] of links) rmSync(join(project, path), { force: true })
  for (const [path, target] of links) symlinkSync(target, join(project, path))
  return leftOut
}

/** A link within the folder stays one, and a link to a file outside becomes a copy. All else that leads out is named. */
export const copyProject = (from: string, project: string): Effect.Effect<void, FileSystemError> =>
  Effect.flatMap(
    tryFile("copy", from, () => copy(from, project)),
    (leftOut) => {
      const named = leftOut.slice(0, 10).join(", ") + (leftOut.length > 10 ? ` and ${leftOut.length - 10} more` : "")
      return leftOut.length === 0
        ? Effect.void
        : Console.error(`These lead out of ${from}, and were not copied: ${named}`)
    },
  )
