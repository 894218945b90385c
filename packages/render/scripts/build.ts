import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { assetPath } from "../src/assets.ts"
import { atlasCharacters, atlasFile } from "../src/atlas.ts"
import { type FallbackFont, styles, textFontFiles } from "../src/fonts.ts"
import { fontGlyph } from "../src/glyph.ts"

/** In order of preference. `whole` names the one file of a family that is not split by Unicode range. */
const fallbackFamilies: ReadonlyArray<{ readonly name: string; readonly whole?: string; readonly only?: RegExp }> = [
  { name: "noto-color-emoji" },
  { name: "noto-sans-mono" },
  { name: "noto-sans-hebrew", only: /hebrew/ },
  { name: "noto-sans-arabic", only: /arabic/ },
  { name: "noto-sans-symbols-2", whole: "symbols" },
  { name: "noto-sans-math", whole: "latin" },
  { name: "noto-sans-symbols", whole: "symbols" },
  { name: "noto-sans-sc", only: /\d/ },
  { name: "noto-sans-kr", only: /\d/ },
  { name: "unifontex", whole: "latin" },
]

const folderOf = (family: string): string =>
  dirname(createRequire(import.meta.url).resolve(`@fontsource/${family}/package.json`))

function copyFamily(family: string, files: ReadonlyArray<string>): void {
  for (const file of files) copyFileSync(join(folderOf(family), "files", file), assetPath(`fonts/${file}`))
  copyFileSync(join(folderOf(family), "LICENSE"), assetPath(`fonts/${family}.LICENSE`))
}

/** Reads a CSS `unicode-range`. */
const parseRanges = (text: string): FallbackFont["ranges"] =>
  Array.from(text.matchAll(/U\+(\w+)(?:-(\w+))?/gi), ([, first = "", last = first]) => [
    parseInt(first, 16),
    parseInt(last, 16),
  ])

const subsetsOf = (family: string): Record<string, string> =>
  JSON.parse(readFileSync(join(folderOf(family), "unicode.json"), "utf8")) as Record<string, string>

rmSync(assetPath(""), { recursive: true, force: true })
mkdirSync(assetPath("fonts"), { recursive: true })
copyFamily("commit-mono", textFontFiles)

const index = fallbackFamilies.flatMap(({ name, whole, only = /./ }) => {
  const fonts = Object.entries(whole === undefined ? subsetsOf(name) : { [whole]: "U+0-10ffff" })
    .filter(([subset]) => only.test(subset))
    .map(([subset, ranges]): FallbackFont => ({
      file: `${name}-${subset.replace(/[[\]]/g, "")}-400-normal.woff2`,
      ranges: parseRanges(ranges),
      color: name.includes("color"),
    }))
  copyFamily(
    name,
    fonts.map(({ file }) => file),
  )
  return fonts
})
writeFileSync(assetPath("fonts/index.json"), JSON.stringify(index))

const glyphs = Array.from(atlasCharacters()).flatMap((character) =>
  styles.map((style) => fontGlyph(character, 1, style, 1, "").coverage),
)
writeFileSync(assetPath(atlasFile), Buffer.concat(glyphs))
