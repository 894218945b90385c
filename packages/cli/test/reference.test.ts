import { readFileSync } from "node:fs"
import { expect, test } from "vitest"
import { commandReference, referencePath } from "../scripts/reference.ts"

test("the command reference says what --help says", () => {
  expect(readFileSync(referencePath, "utf8"), "Remake it with: npm run docs:commands").toBe(commandReference())
})
