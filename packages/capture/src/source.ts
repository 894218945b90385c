import { createHash } from "node:crypto"
import { basename, resolve } from "node:path"
import {
  type FindError,
  findProgram,
  parseProgramChoice,
  pinnedVersion,
  type Program,
  stderrProgress,
} from "@drive/opencode"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { CaptureError } from "./errors.ts"
import type { Revision } from "./manifest.ts"
import { hasUncommittedWork, prepareWorktree, resolveRevision } from "./worktree.ts"

/** An OpenCode to capture. */
export interface Source {
  /** The first part of its sets' ids. */
  readonly id: string
  readonly label: string
  readonly revision?: Revision
  readonly program: Program
}

/** Which OpenCodes to capture. */
export interface SourceOptions {
  /** Checkouts, programs and release versions. The pinned release by default. */
  readonly opencode?: ReadonlyArray<string> | undefined
  /** The revisions of each checkout; `origin/v2` by default. */
  readonly revisions?: ReadonlyArray<string> | undefined
  /** Builds worktrees again, even if they are cached. */
  readonly fresh?: boolean | undefined
}

/** Text as part of a folder's name. */
export const slug = (text: string): string => text.replace(/[^\w.-]+/g, "-")

/** The release or program that a value of `--opencode` names. A checkout runs as it is, uncommitted work included. */
export const programSource = Effect.fnUntraced(function* (
  text: string = pinnedVersion,
): Effect.fn.Return<Source, FindError> {
  const choice = parseProgramChoice(text)
  const program = yield* findProgram(choice)
  const { version, command } = program
  if (choice.version !== undefined) return { id: version, label: version, program }
  const path = resolve(choice.dev ?? command[0])
  const place = createHash("sha256").update(path).digest("hex").slice(0, 6)
  return { id: `${slug(version)}-${place}`, label: `${basename(path)} ${version} (${place})`, program }
})

const revisionSources = Effect.fnUntraced(function* (
  checkout: string,
  { revisions = [], fresh }: SourceOptions,
): Effect.fn.Return<Array<Source>, FindError | CaptureError> {
  const resolved = yield* Effect.forEach(revisions.length > 0 ? revisions : ["origin/v2"], (name) =>
    resolveRevision(checkout, name),
  )
  if (yield* hasUncommittedWork(checkout))
    yield* Console.error(`${checkout} has uncommitted changes, which are not captured. Commit them to see them.`)
  const sources: Array<Source> = []
  for (const revision of resolved) {
    const { name, commit } = revision
    const twin = sources.find((source) => source.revision?.commit === commit)
    if (twin !== undefined) {
      yield* Console.error(`${name} is the same commit as ${twin.label}, which is captured once.`)
      continue
    }
    const program = yield* findProgram({
      dev: yield* prepareWorktree(checkout, revision, { fresh, progress: stderrProgress }),
    })
    const short = commit.slice(0, 7)
    sources.push({
      id: commit.slice(0, 12),
      label: commit.startsWith(name) ? short : `${name} (${short})`,
      revision,
      program,
    })
  }
  return sources
})

/** Fetches the releases and builds the worktrees that some options name. */
export const findSources = Effect.fnUntraced(function* (
  options: SourceOptions = {},
): Effect.fn.Return<ReadonlyArray<Source>, FindError | CaptureError> {
  const texts = options.opencode?.length ? options.opencode : [pinnedVersion]
  const isCheckout = (text: string): boolean => parseProgramChoice(text).dev !== undefined
  if (options.revisions?.length && !texts.some(isCheckout))
    return yield* new CaptureError({ message: "--revision needs --opencode with the folder of a checkout." })
  const found = yield* Effect.forEach(texts, (text) =>
    isCheckout(text) ? revisionSources(resolve(text), options) : Effect.map(programSource(text), (source) => [source]),
  )
  return [...new Map(found.flat().map((source) => [source.id, source])).values()]
})
