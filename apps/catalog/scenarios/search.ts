import * as Effect from "effect/Effect"
import { call, catalogFlow, prompt, running, say } from "./support.ts"

export const search = catalogFlow({
  id: "search-lifecycle",
  title: "Finding files and text",
  tags: ["tool", "search"],
  tuiConfig: { session: { grouping: "none" } },
  states: {
    "glob-success": {
      title: "Glob with matches",
      tags: ["success"],
      shows: [/Glob.*2 matches/, "two source files"],
      hides: running,
    },
    "glob-empty": { title: "Glob with no match", tags: ["empty"], shows: [/Glob.*\.py/, "no Python"], hides: running },
    "grep-success": {
      title: "Grep with matches",
      tags: ["success"],
      shows: [/Grep.*1 match/, "one place"],
      hides: running,
    },
    "grep-empty": {
      title: "Grep with no match",
      tags: ["empty"],
      shows: [/Grep.*TODO/, "Nothing is left"],
      hides: running,
    },
    "grep-failure": { title: "Grep failed", tags: ["error"], shows: [/Grep.*total\(/, "not valid"], hides: running },
    "grouped-exploration": {
      title: "Searches and reads in one group",
      shows: ["Explored", "whole project"],
      hides: running,
    },
  },
  run: (flow) =>
    Effect.gen(function* () {
      const { checkpoint, configureTui } = flow
      yield* prompt(flow, "List the sources", call("glob", { pattern: "src/*.ts" }), say("There are two source files."))
      yield* checkpoint("glob-success")
      yield* prompt(flow, "Any Python?", call("glob", { pattern: "**/*.py" }), say("There is no Python here."))
      yield* checkpoint("glob-empty")
      yield* prompt(flow, "Who calls reduce?", call("grep", { pattern: "reduce" }), say("It is called in one place."))
      yield* checkpoint("grep-success")
      yield* prompt(flow, "Find what is left to do", call("grep", { pattern: "TODO" }), say("Nothing is left to do."))
      yield* checkpoint("grep-empty")
      yield* prompt(flow, "Find calls of total", call("grep", { pattern: "total(" }), say("That pattern is not valid."))
      yield* checkpoint("grep-failure")
      yield* configureTui({ session: { grouping: "auto" } })
      const explore = [
        call("glob", { pattern: "*.md" }),
        call("grep", { pattern: "rate" }),
        call("read", { path: "README.md" }),
      ]
      yield* prompt(flow, "Look around", explore, say("I have seen the whole project."))
      yield* checkpoint("grouped-exploration")
    }),
})
