import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { checkInstanceName } from "../client.ts"
import { type CommandError, commandError, usageError } from "../errors.ts"
import type { Closed } from "../protocol.ts"
import { startConnected, type StartOptions } from "../verbs/start.ts"
import { stopInstance } from "../verbs/stop.ts"

/** How much of a script's output a result carries: the end of it. */
const longestOutput = 20_000

/** The instances that one MCP server has started. Each ends when its connection does, so none outlives the server. */
export class OwnedInstances {
  private readonly connections = new Map<string, Scope.Closeable>()
  private unnamed = 0

  /** The instance that a call is for: the one named, or else the last that was started here. */
  aimedAt(given: string | undefined): Effect.Effect<string, CommandError> {
    const name = given ?? [...this.connections.keys()].at(-1)
    return name !== undefined
      ? checkInstanceName(name)
      : Effect.fail(usageError("Call start first, or give the name of a running instance as `instance`."))
  }

  /** Gives the instance's name, and what its script printed. */
  start(options: StartOptions): Effect.Effect<{ readonly name: string; readonly output: string }, Error> {
    return Effect.suspend(() => {
      const name = options.name ?? `mcp-${process.pid}-${++this.unnamed}`
      const connection = Scope.makeUnsafe()
      let output = ""
      let began = false
      const client = {
        show: () => {},
        output: ({ text }: { readonly text: string }) => void (output = (output + text).slice(-longestOutput)),
      }
      // An instance whose script has failed stays up, to be looked at.
      const keep = (): void => {
        began = true
        this.connections.delete(name)
        this.connections.set(name, connection)
      }
      return startConnected({ ...options, name, owned: true, onStarted: keep }, client).pipe(
        Scope.provide(connection),
        Effect.onError(() => (began ? Effect.void : Scope.close(connection, Exit.void))),
        Effect.mapBoth({
          onSuccess: () => ({ name, output }),
          onFailure: (error) => commandError(output + error.message, error),
        }),
      )
    })
  }

  /** Stops any instance, whoever started it. */
  stop(name: string): Effect.Effect<Closed, Error> {
    const forget = Effect.suspend(() => {
      const connection = this.connections.get(name)
      this.connections.delete(name)
      return connection === undefined ? Effect.void : Scope.close(connection, Exit.void)
    })
    return Effect.ensuring(stopInstance(name), forget)
  }
}
