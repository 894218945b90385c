import { setImmediate } from "node:timers/promises"
import type { Handlers } from "@drive/process"
import * as Effect from "effect/Effect"
import { commandError } from "../errors.ts"
import type { ClientApi, Closed, HostApi, StartRequest, SupervisorApi } from "../protocol.ts"
import { answer } from "./answer.ts"
import type { Host } from "./host.ts"
import type { Client } from "./serve.ts"
import type { Supervisor } from "./supervisor.ts"

/** A supervisor that has been started, and how it will end. */
export interface Started {
  readonly supervisor: Supervisor
  readonly ended: Effect.Effect<Closed, Error>
}

/** What a viewer sees between a restart that failed and the next. */
const failureScreen = (error: string): string =>
  `\x1b[0m\x1b[2J\x1b[H\x1b[?7hThe restart failed. Waiting for the next.\r\n\r\n${error.replace(/\p{Cc}/gu, (code) => (code === "\n" ? "\r\n" : " "))}\x1b[?7l`

/** What a supervisor does for one client. `begin` starts it, and `current` gives it from then on. */
export function handlersFor(
  client: Client,
  begin: (request: StartRequest) => Started,
  current: () => Started,
): Handlers<SupervisorApi> {
  let served: { readonly host: Host; readonly handlers: Handlers<HostApi> } | undefined
  const host = (): Promise<Host> => answer(client.socket, current().supervisor.host)
  const hostHandlers = async (): Promise<Handlers<HostApi>> => {
    const now = await host()
    if (served?.host !== now) served = { host: now, handlers: now.serve(client) }
    return served.handlers
  }
  const listener: ClientApi["output"] = (printed) => void client.notify("output", printed)
  const listen = ({ listeners }: Supervisor): void => {
    listeners.add(listener)
    client.socket.once("close", () => listeners.delete(listener))
  }
  return {
    start: async (request) => {
      const { supervisor, ended } = begin(request)
      listen(supervisor)
      client.socket.once(
        "close",
        () => (request.visible || request.owned || !supervisor.hasStarted) && supervisor.ask("stop"),
      )
      // A failed start is reported only once it has been cleared away.
      const cleared = Effect.andThen(ended, Effect.fail(new Error("The instance was stopped while it started.")))
      await answer(
        client.socket,
        Effect.raceFirst(
          Effect.catch(supervisor.host, () => cleared),
          cleared,
        ),
      )
    },
    restart: async () => {
      const { supervisor } = current()
      listen(supervisor)
      supervisor.ask("restart")
      await host()
    },
    stop: () => {
      current().supervisor.ask("stop")
      return answer(client.socket, current().ended)
    },
    // The script's last output is on its way through a pipe, and goes first.
    finished: async () => {
      const running = await host()
      const cutShort = Effect.andThen(
        current().supervisor.replacementOf(running),
        commandError("The instance was stopped or restarted before its script ended."),
      )
      return setImmediate(
        await answer(
          client.socket,
          Effect.raceFirst(
            cutShort,
            Effect.promise(async () => running.control.finished(null)),
          ),
        ),
      )
    },
    info: () => current().supervisor.info(),
    send: async (params) => (await hostHandlers()).send(params),
    restartTuis: async () => (await hostHandlers()).restartTuis(null),
    attach: async (params) => {
      const showFailure = (error: string): void => void client.notify("show", failureScreen(error))
      if (params.again) await answer(client.socket, current().supervisor.outlastFailures(showFailure))
      const { attach } = await hostHandlers()
      const shown = served?.host
      return Promise.race([attach(params), answer(client.socket, current().supervisor.replacementOf(shown))])
    },
    input: (data) => served?.handlers.input(data),
    resize: (size) => served?.handlers.resize(size),
  }
}
