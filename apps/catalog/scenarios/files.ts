import * as Effect from "effect/Effect"
import { askBefore, busy, call, catalogFlow, close, project, prompt, running, say, slash } from "./support.ts"

export const readFile = catalogFlow({
  id: "read-file-lifecycle",
  title: "Reading a file",
  tags: ["tool", "read"],
  config: askBefore("read"),
  tuiConfig: { session: { grouping: "none" } },
  states: {
    "read-input-streaming": { title: "Read input streaming", tags: ["streaming"], shows: ["Reading file", busy] },
    "read-permission": {
      title: "Read permission prompt",
      tags: ["permission"],
      shows: ["Permission required", "Read src/total.ts"],
    },
    "read-succeeded": {
      title: "File read",
      tags: ["success"],
      shows: ["Read src/total.ts", "adds up"],
      hides: running,
    },
    "read-denied": {
      title: "Read rejected",
      tags: ["permission", "error"],
      shows: "Read src/legacy.ts",
      hides: [...running, "Permission required"],
    },
  },
  run: (flow) =>
    Effect.gen(function* () {
      const { ui, llm, checkpoint } = flow
      yield* prompt(
        flow,
        "What does total() do?",
        call("read", { path: "src/total.ts" }, "input"),
        say("It adds up a list of prices."),
      )
      yield* checkpoint("read-input-streaming")
      yield* llm.release("input")
      yield* checkpoint("read-permission")
      yield* ui.enter()
      yield* checkpoint("read-succeeded")
      yield* prompt(flow, "And the legacy module?", call("read", { path: "src/legacy.ts" }))
      yield* ui.waitFor("Permission required")
      yield* ui.press("escape")
      yield* checkpoint("read-denied")
    }),
})

export const editFile = catalogFlow({
  id: "edit-file-lifecycle",
  title: "Writing and editing files",
  tags: ["tool", "edit"],
  generations: [1, 2],
  states: {
    "write-succeeded": {
      title: "File written",
      tags: ["success"],
      shows: ["src/tax.ts", "Added the tax"],
      hides: running,
    },
    "edit-succeeded": { title: "File edited", tags: ["success"], shows: ["rate = 0.21", "now 21%"], hides: running },
    "edit-failed": { title: "Edit failed", tags: ["error"], shows: ["README.md", "not there"], hides: running },
  },
  run: (flow) =>
    Effect.gen(function* () {
      const { checkpoint } = flow
      const content = "export const tax = (net: number): number => net * 0.2\n"
      yield* prompt(
        flow,
        "Add a tax helper",
        call("write", { path: "src/tax.ts", content }),
        say("Added the tax helper."),
      )
      yield* checkpoint("write-succeeded")
      const raise = call("edit", { path: "src/legacy.ts", oldString: "0.2", newString: "0.21" })
      yield* prompt(flow, "Raise the rate", raise, say("The rate is now 21%."))
      yield* checkpoint("edit-succeeded")
      const stale = call("edit", { path: "README.md", oldString: "Licence", newString: "License" })
      yield* prompt(flow, "Respell the licence heading", stale, say("That heading is not there."))
      yield* checkpoint("edit-failed")
    }),
})

export const diffViewer = catalogFlow({
  id: "diff-viewer-lifecycle",
  title: "The diff viewer",
  tags: ["diff"],
  states: {
    "diff-viewer": { title: "No changes", tags: ["empty"], shows: "No changes to show" },
    "diff-viewer-populated": { title: "Changed files", shows: ["price, 0)", "tax.ts"] },
  },
  run: (flow) =>
    Effect.gen(function* () {
      const { fs, checkpoint } = flow
      yield* slash(flow, "diff")
      yield* checkpoint("diff-viewer")
      yield* close(flow, "No changes to show")
      yield* fs.writeFile("src/total.ts", project.files["src/total.ts"].replace("+ price)", "+ price, 0)"))
      yield* fs.writeFile("src/tax.ts", "export const tax = (net: number): number => net * 0.2\n")
      yield* slash(flow, "diff")
      yield* checkpoint("diff-viewer-populated")
    }),
})
