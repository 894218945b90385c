import * as Effect from "effect/Effect"
import { askBefore, busy, call, catalogFlow, prompt, running, say } from "./support.ts"

/** OpenCode offers `patch` only to models with `gpt-` in their id. */
const gptModel = { providers: { sim: { models: { simulated: { modelID: "gpt-simulated" } } } } }

const patch = (body: string, gate?: string): ReturnType<typeof call> =>
  call("patch", { patchText: `*** Begin Patch\n${body}\n*** End Patch` }, gate)

const update = `*** Update File: src/total.ts
@@
-  return prices.reduce((sum, price) => sum + price)
+  return prices.reduce((sum, price) => sum + price, 0)`

export const patchSuccess = catalogFlow({
  id: "patch-success-lifecycle",
  title: "A patch, from its input to its result",
  tags: ["tool", "patch"],
  config: { ...gptModel, ...askBefore("edit") },
  states: {
    "patch-input-streaming": { title: "Patch input streaming", tags: ["streaming"], shows: [/patch/i, busy] },
    "permission-prompt": {
      title: "Permission prompt",
      tags: ["permission"],
      shows: ["Permission required", "price, 0)"],
    },
    "permission-always-selected": {
      title: "Always allow selected",
      tags: ["permission"],
      shows: "This will always allow",
    },
    "permission-reject-selected": { title: "Reject selected", tags: ["permission"], shows: "Reject" },
    "permission-fullscreen": { title: "Permission prompt in full screen", tags: ["permission"], shows: "minimize" },
    "patch-success": { title: "Patch applied", tags: ["success"], shows: ["Patched", "now totals 0"], hides: running },
  },
  run: (flow) =>
    Effect.gen(function* () {
      const { ui, llm, checkpoint } = flow
      yield* prompt(
        flow,
        "Make total() safe for an empty list",
        patch(update, "input"),
        say("An empty list now totals 0."),
      )
      yield* llm.reached("input")
      yield* checkpoint("patch-input-streaming")
      yield* llm.release("input")
      yield* checkpoint("permission-prompt")
      yield* ui.arrow("right")
      yield* ui.getNode({ id: "session.permission.action.always", selected: true })
      yield* checkpoint("permission-always-selected")
      yield* ui.arrow("right")
      yield* ui.getNode({ id: "session.permission.action.reject", selected: true })
      yield* checkpoint("permission-reject-selected")
      yield* ui.arrow("right")
      yield* ui.press("f", { ctrl: true })
      yield* checkpoint("permission-fullscreen")
      yield* ui.enter()
      yield* checkpoint("patch-success")
    }),
})

export const patchFileChanges = catalogFlow({
  id: "patch-file-changes",
  title: "Patches that create, update and delete files",
  tags: ["tool", "patch"],
  config: gptModel,
  states: {
    "patch-created": { title: "File created", tags: ["success"], shows: ["Created", "Added the tax"], hides: running },
    "patch-updated": { title: "File updated", tags: ["success"], shows: ["Patched", "now totals 0"], hides: running },
    "patch-deleted": {
      title: "File deleted",
      tags: ["success"],
      shows: ["Deleted", "old rate is gone"],
      hides: running,
    },
    "patch-failed": { title: "Patch failed", tags: ["error"], shows: [/patch.* failed/i, "not there"], hides: running },
  },
  run: (flow) =>
    Effect.gen(function* () {
      const { checkpoint } = flow
      const create = "*** Add File: src/tax.ts\n+export const tax = (net: number): number => net * 0.2"
      yield* prompt(flow, "Add a tax helper", patch(create), say("Added the tax helper."))
      yield* checkpoint("patch-created")
      yield* prompt(flow, "Make total() safe for an empty list", patch(update), say("An empty list now totals 0."))
      yield* checkpoint("patch-updated")
      yield* prompt(
        flow,
        "Remove the legacy rate",
        patch("*** Delete File: src/legacy.ts"),
        say("The old rate is gone."),
      )
      yield* checkpoint("patch-deleted")
      const stale = "*** Update File: src/total.ts\n@@\n-const missing = 1\n+const missing = 2"
      yield* prompt(flow, "Change the missing constant", patch(stale), say("That line is not there."))
      yield* checkpoint("patch-failed")
    }),
})
