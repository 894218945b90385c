import { mkdtempSync, realpathSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { pinnedVersion } from "@drive/opencode/launch"
import { afterAll } from "vitest"

// Each test file has a Drive home of its own, and runs the pinned release whatever is on PATH.
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "drive-test-")))
for (const name of Object.keys(process.env)) if (name.startsWith("OPENCODE_DRIVE_")) delete process.env[name]
process.env.DRIVE_TEST_SCRATCH = scratch
process.env.OPENCODE_DRIVE_HOME = join(scratch, "home")
process.env.OPENCODE_DRIVE_OPENCODE = pinnedVersion

afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }))
