import { join } from "node:path"
import { test } from "vitest"
import { checkout, exec, installAndUse } from "../support/install.ts"

test("the last commit installs from a git URL and works, for a user who is not root", () =>
  installAndUse(async (folder) => {
    const clone = join(folder, "clone")
    await exec("git", ["clone", "--quiet", "--no-hardlinks", checkout, clone])
    return `git+file://${clone}`
  }))
