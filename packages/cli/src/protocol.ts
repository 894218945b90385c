import type { Reproduction } from "@drive/capture"
import type { Viewport } from "@drive/frame"
import type { Program, ProgramChoice } from "@drive/opencode"
import type { TerminalColors } from "@drive/terminal"

/** What `start` asks of a new supervisor. */
export interface StartRequest {
  readonly name: string
  /** Absent when a script is left to choose. */
  readonly program?: Program
  readonly viewport?: Viewport
  /** A name, or an absolute path. */
  readonly theme?: string
  readonly colors?: TerminalColors
  /** Absolute paths, as are the next two. */
  readonly plugins?: ReadonlyArray<string>
  /** A folder to copy in. */
  readonly project?: string
  readonly session?: { readonly file: string; readonly replay?: boolean }
  readonly record: boolean
  /** A visible instance ends when the command that started it does. */
  readonly visible: boolean
  /** An absolute path. */
  readonly script?: string
  /** Makes `script` a scenarios file, one of whose flows is run as far as this state. */
  readonly flow?: Reproduction & { readonly output?: string }
  /** Whether it restarts when the script or OpenCode's sources change. */
  readonly watch?: boolean
  /** Where to write what is sent as a program, and which OpenCode that is to ask for. */
  readonly recordScript?: { readonly path: string; readonly opencode?: ProgramChoice }
  /** Whether it ends with the client that started it, though it is headless. */
  readonly owned?: boolean
}

/** What a viewer asks for. */
export interface AttachRequest {
  readonly tui?: string
  readonly size: Viewport
  /** Whether the TUI takes the viewer's size. */
  readonly fit: boolean
  /** Whether it gets its own size back when the viewer leaves. */
  readonly restore?: boolean
  /** A viewer whose TUI was replaced waits for the next of that name, however long it takes. */
  readonly again: boolean
}

/** How the OpenCode of an instance is doing. */
export interface HostStatus {
  /** `running` while a script runs. `failed` once it has failed, or the server or the primary TUI has ended. */
  readonly status: "ready" | "running" | "failed"
  readonly error?: string
  /** Whether all that went wrong is that the user quit the TUI. */
  readonly quit?: true
  readonly opencode: Pick<Program, "version" | "command">
}

/** One entry of `list`. */
export interface InstanceInfo extends Partial<Omit<HostStatus, "status">> {
  readonly name: string
  readonly status: HostStatus["status"] | "starting" | "stopping" | "unresponsive"
  /** The supervisor's. */
  readonly pid: number
  readonly artifacts?: string
  readonly visible?: boolean
}

/** What is left when OpenCode has been ended. */
export interface Closed {
  readonly recordings: ReadonlyArray<string>
  readonly errors: ReadonlyArray<string>
  /** The artifacts, if a script asked to keep them. */
  readonly kept?: string
}

/** What a command prints, and its exit status. */
export interface Printed {
  readonly stdout: string
  readonly stderr: string
  readonly code: number
}

/** One command of the table, by its name, with parameters that are yet to be checked. */
export interface Step {
  readonly command: string
  readonly params: unknown
}

/** Commands to run in order, on the TUI of that name or else the primary one. */
export interface Batch {
  readonly steps: ReadonlyArray<Step>
  readonly tui?: string
}

/** How one command ended. A result of null is plain success. */
export type Outcome = { readonly command: string } & ({ readonly result: unknown } | { readonly error: string })

/** What a running OpenCode answers, to any client. */
export interface HostApi {
  /** Runs steps up to and including the first that fails. If any is wrong, none runs, and it fails with a `StepError`. */
  run(batch: Batch): ReadonlyArray<Outcome>
  /** Shows a TUI to the client until its user quits it, or Drive ends it and another may follow. Fails if it dies. */
  attach(params: AttachRequest): "quit" | "replaced"
  /** A viewer's keys and mouse, in base64. */
  input(data: string): void
  /** A viewer's new size. */
  resize(size: Viewport): void
  /** Launches every TUI afresh, on the same server. */
  restartTuis(params: null): void
}

/** What a running OpenCode answers to its supervisor. */
export interface ControlApi {
  status(params: null): HostStatus
  /** Waits until the script has ended or is only waiting for ever. Gives what went wrong, if anything. */
  finished(params: null): string | null
  /** Launches the TUIs afresh if that is all that changes to these files of the checkout need. Gives whether it was. */
  reloadTuis(paths: ReadonlyArray<string>): boolean
  /** Ends the script, and answers once its finalizers have run. */
  interrupt(params: null): void
  /** Ends OpenCode. With `discard`, the artifacts are about to be removed. */
  close(params: { readonly discard: boolean }): Closed
}

/** What a supervisor answers. */
export interface SupervisorApi extends HostApi, Pick<ControlApi, "finished"> {
  /** Answers once the prompt takes input. */
  start(request: StartRequest): void
  /** `run`, with the arguments and the output of `send`, so that the command itself need load nothing. */
  send(params: { readonly args: ReadonlyArray<string>; readonly cwd: string }): Printed
  restart(params: null): void
  stop(params: null): Closed
  info(params: null): InstanceInfo
}

/** What a client answers. */
export interface ClientApi {
  /** Repaints a viewer's screen. */
  show(ansi: string): void
  /** What a script printed. */
  output(params: { readonly stream: "stdout" | "stderr"; readonly text: string }): void
}

/** The handlers of a client that is no viewer, and prints a script's output as its own. */
export const plainClient: ClientApi = {
  show: () => {},
  output: ({ stream, text }) => void process[stream].write(text),
}
