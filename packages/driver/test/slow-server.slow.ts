import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { fetchRelease, pinnedVersion } from "@drive/opencode"
import * as Effect from "effect/Effect"
import { expect, test } from "vitest"
import { drive } from "./support.ts"

test("a TUI that gives up on a server which is still starting is launched again", async () => {
  const [wrapper, launches] = ["opencode", "launches"].map((name) => join(process.env.DRIVE_TEST_SCRATCH, name))
  const script = `#!/bin/sh
case "$1" in
  --version) ;;
  serve) until [ "$(cat "${launches}")" = tuitui ]; do sleep 0.1; done ;;
  *) printf tui >> "${launches}" ;;
esac
exec "${await Effect.runPromise(fetchRelease(pinnedVersion))}" "$@"
`
  writeFileSync(wrapper, script, { mode: 0o755 })
  const screen = await drive({ opencode: { command: [wrapper] } }, function* ({ ui }) {
    return yield* ui.text()
  })
  expect(screen).toContain("Ask anything")
  expect(readFileSync(launches, "utf8")).toMatch(/^tuitui/)
})
