import type { Progress, Turn } from "../transports/transport.ts"

/** What the keeper of a shared server can be asked. A connection carries one turn, which stops if it closes. */
export interface KeeperApi {
  /** Answers when the turn is over, or at once and without `accepted` when the job should go to a new keeper. */
  run(turn: Turn): void
  /** Stops this connection's turn, and answers when it has stopped. */
  stop(params: null): void
  /** Gives whether the keeper is ending. It hangs up when its server has ended. */
  stopIfIdle(params: null): boolean
}

/** What a keeper tells a worker. */
export interface ClientApi {
  accepted(params: null): void
  progress(progress: Progress): void
}
