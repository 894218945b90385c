import { join } from "node:path"
import { test } from "vitest"
import { checkout, exec, installAndUse } from "./support/install.ts"

test("the packed tarball installs and works, for a user who is not root", { timeout: 900_000 }, () =>
  installAndUse(async (folder) => {
    const { stdout } = await exec("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", folder], {
      cwd: checkout,
    })
    return join(folder, stdout.trim().split("\n").at(-1))
  }),
)
