/** Where a tool call stands. It leaves `open` once, and never returns. */
export type CallState = "open" | "settled" | "interrupted"

/** What can happen to a call: the first two come from the program, the last from OpenCode. */
export type CallEvent = "progress" | "settle" | "interrupt"

/** The next state, and whether the event took effect. */
export function stepCall(state: CallState, event: CallEvent): readonly [next: CallState, accepted: boolean] {
  if (state !== "open") return [state, false]
  return [({ progress: "open", settle: "settled", interrupt: "interrupted" } as const)[event], true]
}
