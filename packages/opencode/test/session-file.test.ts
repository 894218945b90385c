import { readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, test } from "vitest"
import { scratch } from "../../../test/support/files.ts"
import { readSessionFile } from "../src/session-file.ts"

const read = async (text) =>
  (await Effect.runPromise(readSessionFile(join(scratch({ file: text }), "file")))).transcript

describe.each([1, 2])("an export of v%i", (generation) => {
  const clean = readFileSync(new URL(`../../driver/test/exports/v${generation}.json`, import.meta.url), "utf8")

  test.each([
    ["a byte order mark and CRLF", `\ufeff${clean.replaceAll("\n", "\r\n")}`],
    ["the line that v1 prints first", `Exporting session: ses_1\n${clean}`],
    ["a comment and a trailing comma", `// Shortened by hand\n${clean.replace(/\]\s*\}\s*$/, ",],}")}`],
  ])("reads the same with %s", async (_, saved) => {
    expect(await read(saved)).toEqual(await read(clean))
  })

  test("that is damaged is refused with the line", async () => {
    await expect(read(`Exporting session: ses_1\n${clean.replace('"info":', "info:")}`)).rejects.toThrow(/ at line 3: /)
  })
})
