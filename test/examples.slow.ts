import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { blocksOf, pages, textOf } from "../scripts/manual/pages.ts"
import { follow, runs } from "./support/follow.ts"
import { severalBoots } from "./support/processes.ts"
import { root } from "./support/user-project.ts"

/** The companions need a real model, and the commands of the other two are for a checkout. */
const followed = pages.filter((page) => !/companions|CONTRIBUTING|performance/.test(page) && blocksOf(page).some(runs))

test.for(followed)("%s", severalBoots, follow)

test("the skill has the front matter that agents look for, and ships with the examples", () => {
  expect(textOf("skills/opencode-drive/SKILL.md")).toMatch(/^---\nname: opencode-drive\ndescription: .{1,1024}\n---\n/)
  const { files } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"))
  expect(files).toEqual(expect.arrayContaining(["skills", "examples"]))
})
