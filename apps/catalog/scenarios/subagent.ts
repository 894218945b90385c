import * as Effect from "effect/Effect"
import { Llm } from "opencode-drive"
import { busy, call, catalogFlow, close, prompt, running, say } from "./support.ts"

const task = "Survey the totals"
const panel = /Subagents +Shell/

export const subagent = catalogFlow({
  id: "subagent-lifecycle",
  title: "A subagent and a background shell",
  tags: ["tool", "subagent"],
  tools: ["shell"],
  states: {
    "subagent-running": { title: "Subagent running", shows: [task, busy] },
    "subagent-panel-active": { title: "Panel of active subagents", tags: ["panel"], shows: [panel, /Running/] },
    "subagent-completed": {
      title: "Subagent completed",
      tags: ["success"],
      shows: [task, "found one function"],
      hides: running,
    },
    "subagent-panel-inactive": { title: "Panel of inactive subagents", tags: ["panel"], shows: [panel, "show active"] },
    "shell-panel-empty": {
      title: "Shell panel with no commands",
      tags: ["panel", "shell", "empty"],
      shows: "No shell commands",
    },
    "shell-panel-running": {
      title: "Shell panel with a command running",
      tags: ["panel", "shell"],
      shows: /Subagents +Shell[^]*npm run dev/,
    },
    "subagent-session": { title: "The subagent's own session", shows: ["List each function", "Only total() adds"] },
  },
  run: (flow) =>
    Effect.gen(function* () {
      const { ui, llm, tools, checkpoint } = flow
      const spawn = call("subagent", {
        agent: "explore",
        description: task,
        prompt: "List each function that adds prices.",
      })
      const work = [Llm.gate("work"), say("Only total() adds prices.")]
      yield* prompt(flow, "Have a subagent survey the totals", spawn, work, say("The subagent found one function."))
      yield* llm.reached("work")
      yield* checkpoint("subagent-running")
      yield* ui.arrow("down")
      yield* checkpoint("subagent-panel-active")
      yield* close(flow, panel)
      yield* llm.release("work")
      yield* checkpoint("subagent-completed")
      yield* ui.arrow("down")
      yield* ui.press("a", { ctrl: true })
      yield* checkpoint("subagent-panel-inactive")
      yield* ui.arrow("right")
      yield* checkpoint("shell-panel-empty")
      yield* close(flow, panel)
      const serve = call("shell", { command: "npm run dev", background: true })
      yield* prompt(flow, "Start the dev server", serve, say("It runs in the background."))
      yield* (yield* tools.control("shell")).take()
      yield* ui.waitFor("It runs in the background.")
      for (const sign of running) yield* ui.waitFor(sign, { absent: true })
      yield* ui.arrow("down")
      if (!(yield* ui.matches(/Subagents +Shell[^]*npm run dev/))) yield* ui.arrow("right")
      yield* checkpoint("shell-panel-running")
      yield* close(flow, panel)
      yield* ui.click(task)
      yield* checkpoint("subagent-session")
    }),
})
