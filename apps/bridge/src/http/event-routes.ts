import * as Effect from "effect/Effect"
import { type Bus, eventJson } from "../bus.ts"
import type { Project } from "../project.ts"
import type { Route, Routes } from "./router.ts"

const heartbeatMs = 10_000

/** A client this far behind is cut off. It connects again by itself. */
const mostUnsent = 128 << 20

const stream =
  (bus: Bus, wrap: (json: string) => string): Route =>
  ({ response }) =>
    Effect.callback((resume) => {
      const write = (json: string): void => {
        if (response.writableLength > mostUnsent) response.destroy()
        else response.write(`data: ${wrap(json)}\n\n`)
      }
      response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-cache" })
      write(eventJson("server.connected"))
      const unsubscribe = bus.subscribe(write)
      const heartbeat = setInterval(() => write(eventJson("server.heartbeat")), heartbeatMs).unref()
      response.once("close", () => {
        unsubscribe()
        clearInterval(heartbeat)
        resume(Effect.undefined)
      })
    })

/** The two streams of events: the TUI's, which names the project in each, and the SDK's. */
export function eventRoutes(bus: Bus, { id, directory }: Project): Routes {
  const head = `{"directory":${JSON.stringify(directory)},"project":"${id}","payload":`
  return {
    "GET /global/event": stream(bus, (json) => `${head}${json}}`),
    "GET /event": stream(bus, (json) => json),
  }
}
