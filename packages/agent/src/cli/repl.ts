import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { openApp } from "./app.ts"
import type { Flags } from "./args.ts"
import { runLine } from "./commands.ts"
import { Display } from "./display.ts"
import { openInput } from "./input.ts"

/** Takes prompts and commands until `/exit` or the end of the input. Gives the exit code. */
export const repl = Effect.fnUntraced(function* (flags: Flags): Effect.fn.Return<number, Error, Scope.Scope> {
  const display = new Display(process.stdout)
  const input = yield* openInput(process.stdout)
  // Until there is a request to interrupt, Ctrl+C does what it does to any program.
  input.onInterrupt = () => process.kill(process.pid, "SIGINT")
  const app = yield* openApp(flags, display, input)
  const { agent } = app
  input.onInterrupt = () => agent.interrupt()
  if (input.isTerminal) {
    process.on("SIGINT", input.onInterrupt)
    display.line(
      `occ · ${agent.model} · permissions: ${agent.permissionMode} · /help for commands, /exit to quit`,
      "dim",
    )
    if (flags.continue) display.line(`Continuing a conversation of ${agent.history.messages.length} messages.`, "dim")
  }
  let failed = false
  for (;;) {
    const line = (yield* input.next("> "))?.trim()
    if (line === undefined || line === "/exit") return failed && !input.isTerminal ? 1 : 0
    if (line === "") continue
    yield* Effect.match(runLine(app, line), {
      onSuccess: (text) => text && display.line(text),
      onFailure({ message }) {
        failed = true
        display.line(message, "red")
      },
    })
  }
})
