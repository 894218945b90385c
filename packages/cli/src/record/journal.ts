import type { Instance } from "@drive/driver/instance"
import type { Layout, Program, ProgramChoice } from "@drive/opencode"
import { type FileSystemError, writeAtomic } from "@drive/process"
import * as Effect from "effect/Effect"
import type { StartRequest } from "../protocol.ts"
import { Chapter } from "./chapter.ts"
import { projectOption } from "./project.ts"
import { literal, programSource, type RunSource } from "./source.ts"

/** Adds an instance that has been launched to the program. */
export type BeginChapter = (instance: Instance) => Effect.Effect<Chapter, FileSystemError>

/** A choice of OpenCode that means the same from any folder. */
const anchored = (choice?: ProgramChoice, found?: Program): ProgramChoice | undefined =>
  choice?.command ? { command: found?.command } : choice?.dev ? { dev: found?.checkout } : choice

/** The program that `--record-script` writes: a chapter for each run of OpenCode. */
export class Journal {
  private readonly runs: Array<RunSource> = []

  /** Notes the project before OpenCode has touched it. Gives undefined if nothing is to be recorded. */
  prepare(request: StartRequest, { project }: Layout): Effect.Effect<BeginChapter | undefined, FileSystemError> {
    const { recordScript, theme, viewport, record, program } = request
    if (recordScript === undefined) return Effect.undefined
    const save = Effect.suspend(() => writeAtomic(recordScript.path, programSource(this.runs)))
    return Effect.map(projectOption(project), (files) => (instance) => {
      const options = {
        opencode: anchored(recordScript.opencode, program),
        project: files,
        tuiConfig: theme && { theme },
        tui: viewport || record ? { viewport, recording: record || undefined } : undefined,
      }
      const chapter = new Chapter(instance, save)
      this.runs.push({ options: literal(options), statements: chapter.statements })
      return Effect.as(save, chapter)
    })
  }
}
