import type { Llm } from "@drive/driver"

/** What the model sends. At a gate called `stall` it stops, until a `stream` step goes on. */
export type ModelReply = ReadonlyArray<Llm.Output>

/** One thing that a walk does. Steps are plain data, so a finding is a list of them. */
export type WalkStep =
  /** Puts text into the prompt, and presses Enter. Without `reply`, the model answers in a few words. */
  | { readonly do: "prompt"; readonly text: string; readonly reply?: ModelReply }
  /** Goes on with the reply that has stalled. */
  | { readonly do: "stream"; readonly reply: ModelReply }
  /** Answers the oldest open call of the shell or the web. */
  | { readonly do: "tool"; readonly outcome: "progress" | "success" | "failure" | "error"; readonly output: string }
  | { readonly do: "command"; readonly id: string; readonly input?: string }
  /** A key with its modifiers, such as `ctrl+p`. */
  | { readonly do: "press"; readonly key: string }
  | { readonly do: "type" | "paste"; readonly text: string }
  /** Clicks the element whose text starts with `label`, or the `nth` such one from 0. */
  | { readonly do: "click"; readonly label: string; readonly nth?: number }
  /** Turns the wheel in the middle of the screen. */
  | { readonly do: "scroll"; readonly direction: "up" | "down" }
  | { readonly do: "resize"; readonly cols: number; readonly rows: number }
  /** `cut` drops each connection once. `slow`, `stalled` and `down` last until `up`. */
  | { readonly do: "network"; readonly state: "cut" | "slow" | "stalled" | "down" | "up" }
  /** Ends the server, and starts it again on the same sessions. */
  | { readonly do: "restart" }
  /** Lets the TUI's timers run out, such as that of a toast. */
  | { readonly do: "wait" }
  /** Mends the network, and presses keys until the prompt takes text. */
  | { readonly do: "back" }
  /** Runs an action of the exploration's own. `seed` decides what it picks. */
  | { readonly do: "action"; readonly name: string; readonly seed: number }

/** The step of one kind. */
export type StepOf<Kind extends WalkStep["do"]> = WalkStep & { readonly do: Kind }

/** The gate at which a reply stalls. */
export const stall = "stall"

/** What a step does, without the text or the size that it does it with. */
export function shapeOf(step: WalkStep): string {
  const { id, key, label, state, name } = step as Partial<Record<"id" | "key" | "label" | "state" | "name", string>>
  return [step.do, id ?? key ?? label ?? state ?? name].join(" ").trim()
}

/** Whether a step happens to the user, who does nothing. */
export const isPassive = (step: WalkStep): boolean =>
  ["stream", "tool", "resize", "network", "restart", "wait"].includes(step.do)

/** A step of the same kind that is easier to read, if there is one. */
export function plainer(step: WalkStep): WalkStep | undefined {
  if (step.do !== "prompt") return undefined
  const text = `${step.text.split(" ")[0]} Hello`
  return step.reply !== undefined
    ? { do: "prompt", text: step.text }
    : step.text === text
      ? undefined
      : { ...step, text }
}
