import { expect, test } from "vitest"
import { bin } from "../support/cli.ts"
import { scratch } from "../support/files.ts"
import { exec } from "../support/install.ts"

// In a mount namespace of its own, the Drive home is a small file system that the script fills.
const script = `
mount -t tmpfs -o size=150m tmpfs "$OPENCODE_DRIVE_HOME"
step() { name=$1; shift; said=$("$NODE" "$BIN" "$@" 2>&1); printf '%s\\0%s\\0%s\\0' "$name" "$?" "$said"; }
step start start --name full --record
step before send --name full --command.ui.screenshot
cat /dev/zero > "$OPENCODE_DRIVE_HOME/filler" 2>/dev/null
step screenshot send --name full --command.ui.screenshot
step turn send --name full --command.ui.submit '{"text":"Hi"}' --command.ui.settle
step other start --name other
step list list
step stop stop --name full
rm "$OPENCODE_DRIVE_HOME/filler"
step render render "$OPENCODE_DRIVE_HOME"/media/*/main.jsonl -o "$OPENCODE_DRIVE_HOME/last.png"
step after list
printf 'media\\0000\\000%s\\000' "$(cd "$OPENCODE_DRIVE_HOME"/media/* && ls)"
`

test("a full disk gives clear errors, a true list and a stop that works, and keeps what was saved", async () => {
  const env = { ...process.env, OPENCODE_DRIVE_HOME: scratch(), NODE: process.execPath, BIN: bin }
  const fields = (await exec("unshare", ["--map-root-user", "--mount", "bash", "-c", script], { env })).stdout.split(
    "\0",
  )
  const steps = {}
  for (let at = 0; at + 2 < fields.length; at += 3) steps[fields[at]] = [Number(fields[at + 1]), fields[at + 2]]
  const noSpace = [1, expect.stringMatching(/^(?![\s\S]*\n\s+at )[\s\S]*no space left/i)]
  expect(steps).toMatchObject({
    start: [0, expect.any(String)],
    screenshot: noSpace,
    other: noSpace,
    list: [0, expect.stringMatching(/^NAME.*\nfull .*$/)],
    stop: noSpace,
    render: [0, expect.any(String)],
    after: [0, "No instance is running."],
    media: [0, "main.jsonl\nscreenshot.png"],
  })
})
