import * as Effect from "effect/Effect"
import { Llm } from "opencode-drive"
import { askBefore, busy, call, catalogFlow, prompt, running, say } from "./support.ts"

const passing = "✓ adds prices\n✓ rounds to cents\n"

export const shell = catalogFlow({
  id: "shell-lifecycle",
  title: "A shell command, from thought to exit code",
  tags: ["tool", "shell"],
  generations: [1, 2],
  tools: ["shell"],
  states: {
    "thinking-streaming": {
      title: "Thinking",
      tags: ["streaming", "reasoning"],
      shows: [/Thinking.*Choosing a check/, busy],
    },
    "shell-input-streaming": {
      title: "Command streaming",
      tags: ["streaming"],
      shows: ["Thought", "Writing command", busy],
    },
    "shell-output-streaming": {
      title: "Output streaming",
      tags: ["streaming"],
      shows: ["npm test", "rounds to cents", busy],
    },
    "shell-execute-succeeded": {
      title: "Command succeeded",
      tags: ["success"],
      shows: ["2 passed", "All tests pass."],
      hides: running,
    },
    "shell-execute-failed": {
      title: "Command failed",
      tags: ["error"],
      shows: ["error TS2304", "a type error"],
      hides: running,
    },
  },
  run: (flow) =>
    Effect.gen(function* () {
      const { llm, tools, checkpoint } = flow
      const shells = yield* tools.control("shell")
      const thought = Llm.reasoning("**Choosing a check**\n\nThe test suite covers the totals.", { chunkSize: 4096 })
      const test = call("shell", { command: "npm test" }, "input")
      yield* prompt(flow, "Run the tests", [thought, Llm.gate("thought"), test], say("All tests pass."))
      yield* checkpoint("thinking-streaming")
      yield* llm.release("thought")
      yield* checkpoint("shell-input-streaming")
      yield* llm.release("input")
      const tests = yield* shells.take()
      yield* tests.progress(passing)
      yield* checkpoint("shell-output-streaming")
      yield* tests.succeed({ output: `${passing}\n2 passed\n` })
      yield* checkpoint("shell-execute-succeeded")
      yield* prompt(
        flow,
        "Now build it",
        call("shell", { command: "npm run build" }),
        say("The build has a type error."),
      )
      yield* (yield* shells.take()).succeed({
        output: "src/total.ts(2,10): error TS2304: Cannot find name 'price'.\n",
        exit: 2,
      })
      yield* checkpoint("shell-execute-failed")
    }),
})

export const shellPermission = catalogFlow({
  id: "shell-permission",
  title: "Shell mode, and a command that needs permission",
  tags: ["shell"],
  tools: ["shell"],
  config: askBefore("shell"),
  states: {
    "shell-mode": { title: "Prompt in shell mode", tags: ["prompt"], shows: ["Shell", "cat README.md"] },
    "shell-mode-output": { title: "Output of a command typed by the user", shows: "Adds up invoices.", hides: running },
    "shell-permission-prompt": {
      title: "Shell permission prompt",
      tags: ["permission"],
      shows: ["Permission required", "rm -rf dist"],
    },
    "shell-permission-always": {
      title: "Patterns to always allow",
      tags: ["permission"],
      shows: "always allow the following",
    },
  },
  run: (flow) =>
    Effect.gen(function* () {
      const { ui, checkpoint } = flow
      yield* ui.type("!")
      yield* ui.paste("cat README.md")
      yield* checkpoint("shell-mode")
      yield* ui.enter()
      yield* checkpoint("shell-mode-output")
      yield* prompt(flow, "Clean the build", call("shell", { command: "rm -rf dist" }))
      yield* checkpoint("shell-permission-prompt")
      yield* ui.arrow("right")
      yield* checkpoint("shell-permission-always")
    }),
})
