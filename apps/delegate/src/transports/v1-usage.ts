import { output } from "@drive/process"
import type { Message } from "@opencode-ai/sdk/v2/client"
import * as Effect from "effect/Effect"
import type { Fallible } from "../errors.ts"
import type { Turn, Usage } from "./transport.ts"

interface Export {
  readonly messages: ReadonlyArray<{ readonly info: Message }>
}

/** The usage of each request that a v1 session has made since a time, from its stored messages. */
export const storedUsage = (turn: Turn, sessionID: string, since: number): Fallible<ReadonlyArray<Usage>> =>
  output([...turn.program.command, "export", sessionID], { cwd: turn.directory }).pipe(
    Effect.flatMap((text) => Effect.try(() => (JSON.parse(text) as Export).messages)),
    Effect.map((messages) =>
      messages.flatMap(({ info }) => (info.role === "assistant" && info.time.created >= since ? [info.tokens] : [])),
    ),
  )
