import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { type Font, openSync } from "fontkit"
import { mitTerms } from "../../../scripts/notices.ts"
import { assetPath } from "../src/assets.ts"
import { atlasCharacters, atlasFile } from "../src/atlas.ts"
import { type BundledFont, styles } from "../src/fonts.ts"
import { fontGlyph } from "../src/glyph.ts"
import { iconLicence } from "./icon-licence.ts"

/** Fontsource packages in order of preference, with the files to take from each. */
const families: Record<string, RegExp> = {
  // Only the WOFF parts hold a kind of colour glyph that the canvas draws.
  "noto-color-emoji": /-\d+-400-normal\.woff$/,
  "commit-mono": /-400-normal\.woff2$/,
  "noto-sans-mono": /-400-normal\.woff2$/,
  "noto-sans-hebrew": /-hebrew-hebrew-400-normal\.woff2$/,
  "noto-sans-arabic": /-arabic-arabic-400-normal\.woff2$/,
  "noto-sans-symbols-2": /-2-symbols-400-normal\.woff2$/,
  "noto-sans-math": /-400-normal\.woff2$/,
  "noto-sans-symbols": /-symbols-symbols-400-normal\.woff2$/,
  "noto-sans-sc": /-\d+-400-normal\.woff2$/,
  "noto-sans-kr": /-\d+-400-normal\.woff2$/,
  unifontex: /-400-normal\.woff2$/,
}

/** The text font comes in each of `styles`. The painter derives them for the others. */
const textVariants = ["400-normal", "700-normal", "400-italic", "700-italic"]

function charactersOf(path: string): string {
  const font = openSync(path) as Font
  return font.characterSet
    .filter((code) => font.hasGlyphForCodePoint(code))
    .map((code) => String.fromCodePoint(code))
    .filter((character) => character.isWellFormed())
    .join("")
}

const folderOf = (name: string): string => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`))

const licenceOf = (folder: string): string => readFileSync(join(folder, "LICENSE"), "utf8")

/** Some of these packages leave the copyright out of their licence. The font has it, under one name or another. */
function fullLicence(folder: string, file: string): string {
  const font = openSync(join(folder, "files", file)) as Font
  const notices = [font.copyright, font.getName("license", "en")].map((text) => text?.split(/\r?\n\r?\n/)[0] ?? "")
  const copyright = notices.find((text) => /copyright|\(c\)/i.test(text)) ?? ""
  return licenceOf(folder).includes(copyright) ? licenceOf(folder) : `${copyright}\n\n${licenceOf(folder)}`
}

/** The icons of Nerd Fonts. The few ordinary characters among them stay with the text fonts. */
function copyIcons(): BundledFont {
  const source = join(folderOf("@azurity/pure-nerd-font"), "PureNerdFont.woff2")
  copyFileSync(source, assetPath("fonts/nerd-icons.woff2"))
  const [ofl, apache] = [licenceOf(folderOf("@fontsource/commit-mono")), licenceOf(folderOf("typescript"))]
  writeFileSync(assetPath("fonts/nerd-icons.LICENSE"), iconLicence([`MIT License\n\n${mitTerms()}`, ofl, apache]))
  return {
    files: ["nerd-icons.woff2"],
    characters: charactersOf(source).replace(/\P{Private_Use}/gu, ""),
    color: false,
  }
}

function copyFamily([family, wanted]: [string, RegExp]): Array<BundledFont> {
  const folder = folderOf(`@fontsource/${family}`)
  const regulars = readdirSync(join(folder, "files")).filter((file) => wanted.test(file))
  writeFileSync(assetPath(`fonts/${family}.LICENSE`), fullLicence(folder, regulars[0] ?? ""))
  return regulars.toSorted().map((regular) => {
    const files = family === "commit-mono" ? textVariants.map((name) => regular.replace("400-normal", name)) : [regular]
    for (const file of files) copyFileSync(join(folder, "files", file), assetPath(`fonts/${file}`))
    return { files, characters: charactersOf(join(folder, "files", regular)), color: family.includes("color") }
  })
}

rmSync(assetPath(""), { recursive: true, force: true })
mkdirSync(assetPath("fonts"), { recursive: true })
writeFileSync(
  assetPath("fonts/index.json"),
  JSON.stringify([copyIcons(), ...Object.entries(families).flatMap(copyFamily)]),
)

const glyphs = Array.from(atlasCharacters()).flatMap((character) =>
  styles.map((style) => fontGlyph(character, 1, style, 1, "").coverage),
)
writeFileSync(assetPath(atlasFile), Buffer.concat(glyphs))
