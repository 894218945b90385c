import type { Socket } from "node:net"
import {
  type CallApi,
  type CallRequest,
  type DriveApi,
  type Hello,
  protocolVersion,
  type ServerApi,
  type TuiApi,
} from "@drive/opencode"
import { type FileSystemError, listenPrivately, Peer, Signal } from "@drive/process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { ToolHost } from "./tools/host.ts"

/** One half of the plugin, connected. */
export interface Half {
  readonly hello: Hello
  readonly peer: Peer<ServerApi & TuiApi & CallApi, DriveApi>
  /** How many pastes its TUI has read. */
  pastes: number
}

/** The socket that the plugin connects to, and who is connected. */
export interface Link {
  readonly socket: string
  /** Notified when a half comes, goes or reports. */
  readonly changes: Signal
  /** One for each project folder that the server has loaded. */
  servers(): ReadonlyArray<Half>
  tui(id: string): Half | undefined
}

export const openLink = Effect.fnUntraced(function* (
  tools: ToolHost,
): Effect.fn.Return<Link, FileSystemError, Scope.Scope> {
  const changes = new Signal()
  const halves = new Map<Socket, Half>()
  const accept = (socket: Socket): void => {
    const peer: Half["peer"] = new Peer<ServerApi & TuiApi & CallApi, DriveApi>(socket, {
      hello: (hello) => {
        if (hello.protocol !== protocolVersion) {
          throw new Error(`This plugin speaks protocol ${hello.protocol}, and Drive speaks ${protocolVersion}.`)
        }
        halves.set(socket, { hello, peer, pastes: 0 })
        changes.notify()
        return tools.set
      },
      call: (request: CallRequest) =>
        tools.receive(request, {
          progress: (update) => peer.call("progress", update),
          onHangUp: (listener) => socket.once("close", listener),
        }),
      pasted: () => {
        const half = halves.get(socket)
        if (half !== undefined) half.pastes++
        changes.notify()
      },
    })
    socket.once("close", () => halves.delete(socket) && changes.notify())
  }
  return {
    socket: yield* listenPrivately(accept),
    changes,
    servers: () => [...halves.values()].filter(({ hello }) => hello.role === "server"),
    tui: (id) => [...halves.values()].findLast(({ hello }) => hello.tui === id),
  }
})
