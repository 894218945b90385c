// A program that follows the manual of the first release keeps working.
import { readdirSync } from "node:fs"
import { join } from "node:path"
import { test } from "vitest"
import { follow } from "../support/follow.ts"
import { root } from "../support/user-project.ts"

const folder = "fixtures/released/examples"

test.for(readdirSync(join(root, folder)))("the examples of the first release's %s run", (page) =>
  follow(`${folder}/${page}`),
)
