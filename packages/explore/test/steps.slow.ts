import { findProgram } from "@drive/opencode"
import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import { releases } from "../../../test/support/releases.ts"
import { startInstance } from "../src/fresh-instance.ts"
import { StepRunner } from "../src/step-runner.ts"

const stall = { type: "gate", name: "stall" }
const remove = { type: "toolCall", name: "shell", input: { command: "rm -r build" } }

/** Each step, with what must be so after it. */
const steps = [
  [{ do: "prompt", text: "Q1 undefined", reply: [{ type: "text", text: "So far" }, stall] }, { turn: "model" }],
  [{ do: "resize", cols: 80, rows: 30 }, { viewport: { cols: 80 } }],
  [{ do: "stream", reply: [remove] }, { turn: "user" }],
  [{ do: "click", label: "Allow once" }, { turn: "tool" }],
  [
    { do: "tool", outcome: "success", output: "Removed" },
    { turn: "none", screen: expect.stringContaining("R1") },
  ],
  [{ do: "command", id: "command.palette.show" }, { dialog: "Commands" }],
  [{ do: "network", state: "stalled" }, { network: "stalled" }],
  [{ do: "back" }, { dialog: null, network: "up", editor: { kind: "prompt", text: "" } }],
  [{ do: "action", name: "write", seed: 1 }, { editor: { text: "forbidden" } }],
]

const settings = {
  actions: { write: { run: ({ ui, pick }) => ui.paste(pick(["forbidden"])) } },
  properties: { polite: ({ screen }) => !screen.includes("forbidden") },
}

test.each(releases)("on %s, steps do what they say, and only the property that is broken fails", async (version) => {
  const walked = Effect.gen(function* () {
    const runner = yield* StepRunner.open(
      settings,
      yield* startInstance(settings, yield* findProgram({ version })),
      true,
    )
    expect(yield* runner.take({ do: "stream", reply: [] })).toBe(false)
    for (const [step, after] of steps) {
      expect(yield* runner.take(step), JSON.stringify(step)).toBe(true)
      const shown = () => expect(runner.seen, runner.seen.screen).toMatchObject(after)
      // On a busy machine, the TUI may hear of something after Drive has.
      yield* Effect.retry(
        Effect.tapError(Effect.try(shown), () => runner.linger(200)),
        { times: 50 },
      ).pipe(Effect.ignore)
      shown()
    }
    expect(runner.faults.map(({ message }) => message)).toEqual(['The property "polite" does not hold.'])
  })
  await Effect.runPromise(Effect.scoped(walked))
})
