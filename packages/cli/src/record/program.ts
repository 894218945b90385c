import { dirname, posix } from "node:path"
import { pathToFileURL } from "node:url"
import type { DriverHandle } from "@drive/driver"
import { type Program, type ProgramChoice, type Theme, themeFiles } from "@drive/opencode"
import { type FileSystemError, isInside, workingTreeOf, writeAtomic } from "@drive/process"
import * as Effect from "effect/Effect"
import type { StartRequest } from "../protocol.ts"
import { projectOption } from "./project.ts"
import { RunRecorder } from "./run.ts"
import { code, literal, programSource, type RunSource } from "./source.ts"

/** A choice of OpenCode that means the same from any folder. */
const anchored = (choice?: ProgramChoice, found?: Program): ProgramChoice | undefined =>
  choice?.command ? { command: found?.command } : choice?.dev ? { dev: found?.checkout } : choice

/** A path as a program names it. One in the program's own project is relative, so that the two can be committed. */
export function pathIn(program: string, path: string): unknown {
  const folder = dirname(program)
  const project = workingTreeOf(folder) ?? folder
  if (path !== project && !isInside(project, path)) return path
  const way = posix.relative(pathToFileURL(folder).pathname, pathToFileURL(path).pathname)
  return code(`new URL(${literal(/^\.\.(\/|$)/.test(way) ? way : `./${way}`)}, import.meta.url)`)
}

/** Writes the program of `--record-script`, which has one `OpenCodeDriver.use` for each start or restart. */
export class ProgramRecorder {
  private readonly runs: Array<RunSource> = []

  constructor(private readonly target: NonNullable<StartRequest["recordScript"]>) {}

  /** Reads the project before OpenCode has touched it. Gives the function that adds the run once it has been launched. */
  prepare(
    { viewport, record, colors, program, plugins, session }: StartRequest,
    folder: string,
    theme?: Theme,
  ): Effect.Effect<(handle: DriverHandle) => Effect.Effect<RunRecorder, FileSystemError>, FileSystemError> {
    const themeFile = theme === undefined ? {} : themeFiles(theme)
    const save = Effect.suspend(() => writeAtomic(this.target.path, programSource(this.runs)))
    return Effect.map(projectOption(folder, themeFile), (project) => (handle) => {
      const options = {
        opencode: anchored(this.target.opencode, program),
        project,
        plugins: plugins?.map((path) => pathIn(this.target.path, path)),
        session: session && { ...session, file: pathIn(this.target.path, session.file) },
        tuiConfig: theme && { theme: theme.name },
        tui: viewport || record || colors ? { viewport, recording: record || undefined, colors } : undefined,
      }
      const run = new RunRecorder(handle, save)
      this.runs.push({ options: literal(options), statements: run.statements })
      return Effect.as(save, run)
    })
  }
}
