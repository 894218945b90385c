import { lstatSync, mkdirSync, readFileSync, renameSync, rmdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import { draftsIn, openDraft } from "@drive/capture"
import { ancestors, codeOf, type FileSystemError, lock, tryFile, writeAtomic } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { FailedCheck } from "./failed-check.ts"
import type { ExploreFinding } from "./report.ts"
import { shapeOf, type WalkStep } from "./step.ts"

/** The files of a finding, by how their names end. The program comes last, so that it is never without its trace. */
const endings = [".trace.html", ".trace.txt", ".ts"] as const

/** What goes into them. */
export type Contents = Readonly<Record<(typeof endings)[number], string>>

/** A name for a finding's files, from its fault and, where that says too little, its steps. */
export function stemOf({ key, telling }: FailedCheck, steps: ReadonlyArray<WalkStep>): string {
  const telltale = steps.findLast((step) => step.do === "command") ?? steps.at(-1)
  const words = `${key} ${telling || telltale === undefined ? "" : shapeOf(telltale).replace("command ", "")}`
  return (words.toLowerCase().match(/[a-z]+/g) ?? []).slice(0, 8).join("-").slice(0, 60)
}

const isThere = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined

const holds = (path: string, text: string | undefined): boolean =>
  lstatSync(path, { throwIfNoEntry: false })?.isFile() === true && readFileSync(path, "utf8") === text

/** Node's own recursive `mkdir` never returns where no folder can be made, as in `/proc`. */
function createFolder(path: string): void {
  for (const folder of ancestors(path).toReversed())
    try {
      if (!isThere(folder)) mkdirSync(folder)
    } catch (cause) {
      if (codeOf(cause) !== "EEXIST") throw cause
    }
}

/** The folder of findings. It replaces no file, and deletes only what it has itself just written. */
export class FindingsFolder {
  private readonly written = new Map<string, string>()

  private constructor(
    readonly folder: string,
    private readonly draft: string,
  ) {}

  /** Creates the folder, so that one which cannot be written to fails before any walk. */
  static readonly open = Effect.fnUntraced(function* (
    folder: string,
  ): Effect.fn.Return<FindingsFolder, FileSystemError, Scope.Scope> {
    yield* tryFile("create", folder, () => createFolder(draftsIn(folder)))
    // This fails while another run has a draft.
    yield* Effect.addFinalizer(() => Effect.ignore(Effect.try(() => rmdirSync(draftsIn(folder)))))
    return new FindingsFolder(folder, yield* openDraft(folder))
  })

  /** Writes a finding under the first name that is free, unless the same program is there already. */
  write(stem: string, contents: Contents): Effect.Effect<Pick<ExploreFinding, "program" | "trace">, FileSystemError> {
    const { folder, draft, written } = this
    const move = (): string => {
      for (let number = 1; ; number++) {
        const base = join(folder, number === 1 ? stem : `${stem}-${number}`)
        const isOwn = holds(`${base}.ts`, contents[".ts"])
        if (!isOwn && endings.some((ending) => isThere(base + ending))) continue
        for (const ending of endings.filter((each) => !isThere(base + each))) {
          renameSync(join(draft, ending), base + ending)
          written.set(base + ending, contents[ending])
        }
        return base
      }
    }
    return Effect.gen(function* () {
      yield* lock(join(draftsIn(folder), "names.lock"))
      for (const ending of endings) yield* writeAtomic(join(draft, ending), contents[ending])
      const base = yield* tryFile("write to", folder, move)
      return { program: `${base}.ts`, trace: `${base}.trace.html` }
    }).pipe(Effect.scoped)
  }

  /** Deletes a finding that a shorter one has taken the place of. */
  withdraw({ program }: ExploreFinding): Effect.Effect<void, FileSystemError> {
    return tryFile("remove", program, () => {
      if (!holds(program, this.written.get(program))) return
      for (const path of endings.toReversed().map((ending) => program.replace(/\.ts$/, ending)))
        if (holds(path, this.written.get(path))) rmSync(path)
    })
  }
}
