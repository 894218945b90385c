// Remakes the README's picture and GIF: npx tsx scripts/readme-images.ts
import { copyFileSync } from "node:fs"
import { join } from "node:path"
import { Llm, OpenCodeDriver } from "@drive/driver"
import { pinnedVersion } from "@drive/opencode"
import { exportRecording } from "@drive/render"
import * as Effect from "effect/Effect"
import { root } from "./bundle.ts"

const image = (name: string): string => join(root, "docs/images", name)
const options = {
  opencode: { version: pinnedVersion },
  config: { permissions: [{ action: "shell", resource: "*", effect: "ask" }] },
  tools: ["shell"],
  tui: { viewport: { cols: 90, rows: 22 }, recording: true },
} as const

const film = OpenCodeDriver.use(options, ({ ui, llm, tools, tui }) =>
  Effect.gen(function* () {
    // The pauses are for the viewer.
    const scene = (label: string) => Effect.tap(tui.recording?.mark(label) ?? Effect.succeed(0), Effect.sleep(1200))
    yield* llm.title(() => Effect.succeed("Run the tests"))
    yield* llm.queue(Llm.toolCall({ name: "shell", input: { command: "npm test" } }))
    yield* llm.queue(Llm.text("All **12 tests** pass, so the change is safe to merge.", { chunkSize: 3, delay: 40 }))
    const fromMs = yield* scene('ui.submit("Run the tests")')
    for (const key of "Run the tests") yield* Effect.andThen(ui.type(key), Effect.sleep(40))
    yield* Effect.andThen(ui.enter(), ui.settle())
    copyFileSync(yield* ui.screenshot(), image("permission.png"))
    yield* scene('ui.click("Allow once")')
    yield* ui.click("Allow once")
    const shell = yield* (yield* tools.control("shell")).take()
    yield* shell.progress("running 12 tests\n")
    yield* ui.waitFor("running 12 tests")
    yield* scene('shell.succeed({ output: "12 passed" })')
    yield* shell.succeed({ output: "12 passed\n" })
    yield* ui.settle()
    return { timeline: tui.recording?.timeline ?? "", fromMs }
  }),
)

const { timeline, fromMs } = await Effect.runPromise(film)
await Effect.runPromise(
  exportRecording(timeline, image("demo.gif"), { clips: [{ fromMs, holdMs: 2000 }], maxIdleMs: 1200 }),
)
