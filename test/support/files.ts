import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"

/** A new folder with these files, removed when the test file is done. A file that starts with `#!` can be run. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(process.env.DRIVE_TEST_SCRATCH, "s-"))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content, { mode: String(content).startsWith("#!") ? 0o755 : 0o644 })
  }
  return folder
}
