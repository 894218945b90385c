import { join } from "node:path"
import { type Errors, type ScriptContext, standardReply } from "@drive/driver"
import { countAnnouncements, type UiCommand } from "@drive/opencode"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { locksIn } from "./kept-files.ts"

type Op = Effect.Effect<void, Errors.UiError>

/** Runs commands of which nothing is known beforehand, not even what to wait for. */
export interface Operator {
  /** Where OpenCode keeps what it remembers. */
  readonly stateFolder: string
  /** How many changes the server has announced so far. */
  readonly announced: () => number
  /** Presses a key that does nothing. A TUI that has had no key takes it that nobody is reading. */
  readonly attend: Op
  /** Waits until the TUI has settled, while the server announced nothing and no file was being saved. */
  readonly rest: Op
  /** Runs a command or, with none, presses Enter, and then rests. */
  readonly take: (command: UiCommand | undefined) => Op
}

/** Takes over an instance. The model then answers whatever a command asks of it. */
export const operate = Effect.fnUntraced(function* ({
  ui,
  llm,
  server,
  release,
  artifacts,
}: ScriptContext): Effect.fn.Return<Operator, Errors.DriverError, Scope.Scope> {
  const stateFolder = join(artifacts, ".local", "state")
  const attend = Effect.andThen(ui.press("f12", { ctrl: true, shift: true, meta: true }), ui.settle())
  yield* llm.serve((request) => Stream.fromIterable(standardReply(request)))
  yield* attend
  const announced = yield* countAnnouncements(release, server)
  const wasQuiet = Effect.suspend(() => {
    const [before, saving] = [announced(), locksIn(stateFolder).length > 0]
    return Effect.map(ui.settle(), () => announced() === before && !saving && locksIn(stateFolder).length === 0)
  })
  const rest = Effect.asVoid(Effect.repeat(wasQuiet, { until: (quiet) => quiet }))
  const take: Operator["take"] = (command) => Effect.andThen(command ? ui.dispatch(command.id) : ui.enter(), rest)
  return { stateFolder, announced, attend, rest, take }
})
