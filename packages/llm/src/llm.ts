import type { OutputOf } from "./schema.ts"

/** One step of a response. All are plain JSON. */
export type Output = OutputOf

/** Text of the reply. */
export type Text = OutputOf<"text">

/** Text of the model's thinking. */
export type Reasoning = OutputOf<"reasoning">

/** A silence. */
export type Pause = OutputOf<"pause">

/** A call of a tool. */
export type ToolCall = OutputOf<"toolCall">

/** An event in the client's own dialect, sent as it is. */
export type Raw = OutputOf<"raw">

/** The proper end of a response. */
export type Finish = OutputOf<"finish">

/** A cut connection. */
export type Disconnect = OutputOf<"disconnect">

/** An HTTP failure or, once the response has begun, an error event. */
export type Error = OutputOf<"error">

/** The tokens that the response reports when it ends. */
export type Usage = OutputOf<"usage">

/** A stop that lasts until the program releases it. */
export type Gate = OutputOf<"gate">

/** How text is cut up and timed. */
export type Pacing = Pick<Text, "delay" | "chunkSize">

/** Which tool to call, and with what. */
export type ToolCallFields = Pick<ToolCall, "index" | "id" | "name" | "input">

/** How a call's input is streamed. With neither `delay` nor `chunkSize` it is sent whole. */
export type CallPacing = Pick<ToolCall, keyof Pacing | "gate" | "gateAfter">

/** Why a response ended. */
export type FinishReason = NonNullable<Finish["reason"]>

/** An HTTP failure. */
export type Failure = Omit<Error, "type">

/** Counts of tokens. `input` leaves out those read from the cache. */
export type Tokens = Omit<Usage, "type">

/** Streams text. */
export const text = (value: string, pacing?: Pacing): Text => ({ type: "text", text: value, ...pacing })

/** Streams the model's thinking. */
export const reasoning = (value: string, pacing?: Pacing): Reasoning => ({ type: "reasoning", text: value, ...pacing })

/** Sends nothing for a while. */
export const pause = (milliseconds: number): Pause => ({ type: "pause", milliseconds })

/** Calls a tool. */
export const toolCall = (call: ToolCallFields, pacing?: CallPacing): ToolCall => ({
  type: "toolCall",
  ...call,
  ...pacing,
})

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
