import { existsSync } from "node:fs"
import { resolve } from "node:path"
import { defaultViewport } from "@drive/frame"
import {
  findPlugin,
  findProgram,
  isThemePath,
  logTail,
  parseProgramChoice,
  type ProgramChoice,
  readTheme,
} from "@drive/opencode"
import { describeExit, type Handlers, Peer, tryConnect, tryFile } from "@drive/process"
import { checkViewport, ownViewport, type TerminalColors } from "@drive/terminal"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { checkInstanceName, type Connection } from "../client.ts"
import { distFile } from "../dist.ts"
import { type CommandError, commandError, usageError } from "../errors.ts"
import { crashLogsFolder } from "../paths.ts"
import { type ClientApi, plainClient, type StartRequest, type SupervisorApi } from "../protocol.ts"
import { ask } from "../rpc.ts"
import { runMain } from "../run-main.ts"
import { type Forked, forkSupervisor } from "../supervisor/fork.ts"
import { reportClosed } from "./stop.ts"
import { terminalColors } from "./terminal-colors.ts"
import { collect, examples, existingFile, numberArgument, type Verbs } from "./verb.ts"
import { requireTerminal, view, viewerClient } from "./view.ts"

/** The flags of `start`. */
export interface StartOptions {
  readonly name?: string
  readonly opencode?: string
  readonly dev?: string
  /** What follows `--`. */
  readonly command?: ReadonlyArray<string>
  readonly cols?: number
  readonly rows?: number
  readonly theme?: string
  readonly terminalColors?: TerminalColors
  readonly plugin?: ReadonlyArray<string>
  readonly project?: string
  readonly session?: string
  readonly replay?: boolean
  readonly record?: boolean
  readonly visible?: boolean
  readonly script?: string
  readonly detach?: boolean
  readonly flow?: StartRequest["flow"]
  readonly watch?: boolean
  readonly recordScript?: string
  /** Ends the instance with the scope that started it. */
  readonly owned?: boolean
  /** Called once the instance is up, before its script has ended. */
  readonly onStarted?: () => void
  /** Gives a supervisor that is loading already. */
  readonly takeForked?: () => Forked
}

function choiceOf({
  opencode,
  dev,
  command = [],
}: StartOptions): Effect.Effect<ProgramChoice | undefined, CommandError> {
  if ([opencode, dev, command[0]].filter((way) => way !== undefined).length > 1)
    return Effect.fail(usageError("Give either --opencode, --dev or a command after --, and only one."))
  if (dev !== undefined) return Effect.succeed({ dev })
  return Effect.succeed(
    opencode !== undefined ? parseProgramChoice(opencode) : command.length > 0 ? { command } : undefined,
  )
}

function conflictIn(
  { script, watch, recordScript, session, replay }: StartOptions,
  choice?: ProgramChoice,
): string | undefined {
  if (replay && session === undefined) return "--replay needs a session to play: add --session."
  if (watch && (script ?? choice?.dev) === undefined) return "--watch needs something to watch: add --script or --dev."
  if (recordScript === undefined) return undefined
  if (script !== undefined) return "--record-script cannot record what a script does. Leave out one of the two."
  return existsSync(recordScript) ? `${resolve(recordScript)} exists already. Record to a new file.` : undefined
}

const requestOf = Effect.fnUntraced(function* (options: StartOptions): Effect.fn.Return<StartRequest, Error> {
  const { cols, rows, terminalColors: colors, flow, record = false, visible = false, watch, owned } = options
  const choice = yield* choiceOf(options)
  const conflict = conflictIn(options, choice)
  if (conflict !== undefined) return yield* usageError(conflict)
  const given = options.name ?? (visible ? `visible-${process.pid}` : undefined)
  if (given === undefined)
    return yield* usageError("A headless instance needs a name: opencode-drive start --name demo")
  const name = yield* checkInstanceName(given)
  if (visible) yield* requireTerminal("--visible")
  const base = visible ? ownViewport() : defaultViewport
  const size = checkViewport({ cols: cols ?? base.cols, rows: rows ?? base.rows })
  const viewport =
    (cols ?? rows) === undefined && !visible
      ? undefined
      : yield* Effect.mapError(Effect.fromResult(size), ({ message }) => usageError(message))
  const script = options.script === undefined ? undefined : yield* existingFile(options.script)
  // The supervisor reads a theme's file at each restart. A bad one is refused now.
  const theme =
    options.theme && isThemePath(options.theme)
      ? yield* Effect.tap(existingFile(options.theme), readTheme)
      : options.theme
  const program = choice === undefined && script !== undefined ? flow?.program : yield* findProgram(choice)
  const recordScript =
    options.recordScript === undefined ? undefined : { path: resolve(options.recordScript), opencode: choice }
  const plugins = options.plugin && (yield* Effect.forEach(options.plugin, findPlugin))
  const project = options.project === undefined ? undefined : resolve(options.project)
  const session =
    options.session === undefined ? undefined : { file: yield* existingFile(options.session), replay: options.replay }
  return {
    name,
    program,
    plugins,
    project,
    session,
    viewport,
    theme,
    colors,
    record,
    visible,
    script,
    flow,
    watch,
    recordScript,
    owned,
  }
})

const spawnSupervisor = Effect.fnUntraced(function* (
  request: StartRequest,
  handlers: Handlers<ClientApi>,
  takeForked?: () => Forked,
): Effect.fn.Return<Connection, Error, Scope.Scope> {
  const { child, log, opened } = yield* tryFile(
    "start a supervisor in",
    crashLogsFolder(),
    () => takeForked?.() ?? forkSupervisor(distFile("cli/supervisor.js"), request.script !== undefined),
  )
  yield* Effect.addFinalizer(() => Effect.sync(() => child.connected && child.disconnect()))
  const path = yield* Effect.promise(() => opened)
  if (path instanceof Error) return yield* commandError(`Could not start the supervisor: ${path.message}`)
  if (typeof path !== "string")
    return yield* commandError(`The supervisor ended with ${describeExit(path)}.${logTail(log)}`)
  const socket = yield* tryConnect(path)
  if (socket === undefined) return yield* commandError(`The supervisor ended at once.${logTail(log)}`)
  return new Peer<SupervisorApi, ClientApi>(socket, handlers)
})

/** After this long, whoever waits for a script is told how not to. */
const longScriptMs = 15_000

const stillRunning = "The script is still running. Ctrl+C stops waiting and leaves it running, as --detach does."

/** Waits for an instance's script, if it has one, and fails as the script does. */
export const awaitScript = Effect.fnUntraced(function* (
  supervisor: Connection,
  name: string,
): Effect.fn.Return<void, Error, Scope.Scope> {
  yield* Effect.forkScoped(Effect.delay(Console.error(stillRunning), longScriptMs))
  const error = yield* ask(supervisor, "finished", null)
  if (error !== null) yield* commandError(`${error}\nThe instance "${name}" is still up, to look at, restart or stop.`)
}, Effect.scoped)

/** As `startHeadless`, staying connected to the supervisor for as long as the scope lasts. */
export const startConnected = Effect.fnUntraced(function* (
  options: StartOptions,
  client: Handlers<ClientApi> = plainClient,
): Effect.fn.Return<string, Error, Scope.Scope> {
  const request = yield* requestOf(options)
  const supervisor = yield* spawnSupervisor(request, client, options.takeForked)
  yield* ask(supervisor, "start", request)
  options.onStarted?.()
  if (request.script !== undefined && !options.detach) yield* awaitScript(supervisor, request.name)
  return request.name
})

/** Starts an instance under a detached supervisor. Gives its name once it is ready and its script has ended. */
export const startHeadless = (options: StartOptions, client?: Handlers<ClientApi>): Effect.Effect<string, Error> =>
  Effect.scoped(startConnected(options, client))

const startVisible = Effect.fnUntraced(function* (options: StartOptions): Effect.fn.Return<void, Error, Scope.Scope> {
  const request = yield* requestOf(options)
  const supervisor = yield* spawnSupervisor(request, yield* viewerClient, options.takeForked)
  yield* ask(supervisor, "start", request)
  const viewed = yield* Effect.exit(
    view(supervisor, { interactive: true, fit: (options.cols ?? options.rows) === undefined }),
  )
  // When someone else has stopped the instance, they are the one who is told of its recordings.
  const last = yield* Effect.option(Effect.all([ask(supervisor, "info", null), ask(supervisor, "stop", null)]))
  if (last._tag === "Some") yield* reportClosed(last.value[1])
  yield* viewed
  const { error, quit } = last._tag === "Some" && request.script !== undefined ? last.value[0] : {}
  if (error !== undefined && !quit) yield* commandError(error)
}, Effect.scoped)

export const startVerbs =
  (takeForked?: () => Forked): Verbs =>
  (program) => {
    program
      .command("start")
      .description("start an isolated OpenCode with a simulated model, and return when its prompt takes input")
      .option("--name <name>", "the name that other commands use; a visible instance needs none")
      .option(
        "--opencode <path|version>",
        "a program, or a release to fetch (default: the one on PATH, else the pinned release)",
      )
      .option("--dev <checkout>", "run a checkout of OpenCode from its source, with Bun")
      .option("--cols <number>", `the terminal's width (default: ${defaultViewport.cols})`, numberArgument)
      .option("--rows <number>", `the terminal's height (default: ${defaultViewport.rows})`, numberArgument)
      .option("--theme <name|file>", "a built-in theme, one in the project's .opencode/themes, or a theme file")
      .addOption(terminalColors())
      .option("--plugin <path|package>", "load a plugin into the server and the TUI; repeatable", collect)
      .option("--project <folder>", "start from a copy of a real folder")
      .option("--session <file>", "open a session that OpenCode exported; none of its tools run again")
      .option("--replay", "with --session, play its turns through the simulated model")
      .option("--record", "record a video, whose path stop prints")
      .option("--visible", "run in this terminal, until you quit OpenCode or press Ctrl+]")
      .option("--script <file>", "run a script, and return when it has ended; the instance stays up")
      .option("--detach", "with --script, return as soon as the script has begun")
      .option("--watch", "restart whenever the script, a file that it imports, or the --dev sources change")
      .option("--record-script <file>", "write the commands that you send into a new file, as a program for run")
      .argument("[command...]", "after --, a command that runs OpenCode")
      .addHelpText(
        "after",
        examples(
          "opencode-drive start --name demo",
          "opencode-drive start --name old --opencode 2.1.2 --theme nord --cols 140",
          "opencode-drive start --name demo --script ./drive.ts",
          "opencode-drive start --name mine --plugin .",
          "opencode-drive start --name bug --project ~/app --session export.json --replay",
          "opencode-drive start --visible -- ./my-opencode --flag",
        ),
      )
      .action((command, flags) => {
        const options = { ...flags, command, takeForked }
        if (command.length > 0 && !process.argv.includes("--")) {
          return runMain(
            Effect.fail(usageError(`Unexpected "${command[0]}". A name goes after --name, and a command after --.`)),
          )
        }
        if (flags.visible) return runMain(startVisible(options))
        return runMain(
          Effect.flatMap(startHeadless(options), (name) =>
            Console.error(`Started "${name}". Stop it with: opencode-drive stop --name ${name}`),
          ),
        )
      })
  }
