/** How text is cut up and timed. */
export interface Pacing {
  /** Milliseconds between chunks; 2 by default. With 0 there is no timer at all. */
  readonly delay?: number
  /** Characters (code points) in a chunk; 15 by default. */
  readonly chunkSize?: number
}

/** Text of the reply. */
export interface Text extends Pacing {
  readonly type: "text"
  readonly text: string
}

/** Text of the model's thinking. */
export interface Reasoning extends Pacing {
  readonly type: "reasoning"
  readonly text: string
}

/** A silence. */
export interface Pause {
  readonly type: "pause"
  readonly milliseconds: number
}

/** Which tool to call, and with what. */
export interface Call {
  /** The call's place among those of its response; by default the next one. */
  readonly index?: number
  /** By default `call_1`, `call_2` and so on, in the order sent. */
  readonly id?: string
  readonly name: string
  readonly input: unknown
}

/** How a call's input is streamed. With neither `delay` nor `chunkSize` it is sent whole. */
export interface CallPacing extends Pacing {
  /** A gate to stop at part-way through the input. */
  readonly gate?: string
  /** How many characters of the input's JSON come before the gate; half of them by default. */
  readonly gateAfter?: number
}

/** A call of a tool. */
export interface ToolCall extends Call, CallPacing {
  readonly type: "toolCall"
}

/** An event in the client's own dialect, sent as it is. */
export interface Raw {
  readonly type: "raw"
  readonly chunk: unknown
}

/** Why a response ended. */
export type FinishReason = "stop" | "tool-calls" | "length" | "content-filter"

/** The proper end of a response. */
export interface Finish {
  readonly type: "finish"
  readonly reason?: FinishReason
}

/** A cut connection. */
export interface Disconnect {
  readonly type: "disconnect"
}

/** An HTTP failure. */
export interface Failure {
  readonly status: number
  readonly message: string
  /** Seconds, for the `retry-after` header. */
  readonly retryAfter?: number
}

/** An HTTP failure or, once the response has begun, an error event. */
export interface Error extends Failure {
  readonly type: "error"
}

/** Counts of tokens. `input` leaves out those read from the cache. */
export interface Tokens {
  readonly input?: number
  readonly output?: number
  readonly cacheRead?: number
}

/** The tokens that the response reports when it ends. */
export interface Usage extends Tokens {
  readonly type: "usage"
}

/** A stop that lasts until the program releases it. */
export interface Gate {
  readonly type: "gate"
  readonly name: string
}

/** One step of a response. All are plain JSON. */
export type Output = Text | Reasoning | Pause | ToolCall | Raw | Finish | Disconnect | Error | Usage | Gate

/** Streams text. */
export const text = (value: string, pacing?: Pacing): Text => ({ type: "text", text: value, ...pacing })

/** Streams the model's thinking. */
export const reasoning = (value: string, pacing?: Pacing): Reasoning => ({ type: "reasoning", text: value, ...pacing })

/** Sends nothing for a while. */
export const pause = (milliseconds: number): Pause => ({ type: "pause", milliseconds })

/** Calls a tool. */
export const toolCall = (call: Call, pacing?: CallPacing): ToolCall => ({ type: "toolCall", ...call, ...pacing })

/** Sends one event of the client's dialect, unchanged. */
export const raw = (chunk: unknown): Raw => ({ type: "raw", chunk })

/** Ends the response. The default reason is "tool-calls" if it made calls, and "stop" otherwise. */
export const finish = (reason?: FinishReason): Finish => ({
  type: "finish",
  ...(reason === undefined ? {} : { reason }),
})

/** Cuts the connection, after all that was sent before. */
export const disconnect = (): Disconnect => ({ type: "disconnect" })

/** Fails the request with an HTTP status. After other output the status has gone, so it is an error event. */
export const error = (failure: Failure): Error => ({ type: "error", ...failure })

/** Sets the tokens that the response reports. */
export const usage = (tokens: Tokens): Usage => ({ type: "usage", ...tokens })

/** Holds the response until `llm.release(name)`. */
export const gate = (name: string): Gate => ({ type: "gate", name })
