import { readFileSync } from "node:fs"
import { resolve } from "node:path"
import { Attribute, isEmoji } from "@drive/frame"
import { assetPath } from "./assets.ts"

/** An entry of `fonts/index.json`, which lists the bundled fonts in order of preference. */
export interface BundledFont {
  /** Regular, or one file for each of `styles`. Large families come in many parts, each with an entry of its own. */
  readonly files: ReadonlyArray<string>
  /** All that the font has. Asked for anything else, the canvas would reach for the machine's fonts. */
  readonly characters: string
  readonly color: boolean
}

/** Font files to try in order, and the bold and italic bits that their outlines already have. */
export interface Face {
  readonly paths: ReadonlyArray<string>
  readonly style: number
  readonly color: boolean
}

const { bold, italic } = Attribute

/** The attributes that change a glyph's outline. */
export const outlineBits = bold | italic

/** Regular, bold, italic and bold italic. */
export const styles = [0, bold, italic, bold | italic]

/** The user's text font: up to four paths with commas between, in the order of `styles`. Empty for none. */
export const customFont = (): string => process.env.OPENCODE_DRIVE_FONT?.trim() ?? ""

/** Each family's file for `style`, or the regular ones unless all of them have it. */
function faceOf(families: ReadonlyArray<ReadonlyArray<string>>, style: number, color: boolean): Face {
  const own = families.every((files) => styles.indexOf(style) < files.length) ? style : 0
  return { paths: families.map((files) => files[styles.indexOf(own)] ?? ""), style: own, color }
}

let bundled: ReadonlyArray<BundledFont> | undefined

/** The faces that have a grapheme, best first. The list depends on nothing that was drawn before. */
export function facesFor(grapheme: string, style: number, custom: string): Array<Face> {
  bundled ??= JSON.parse(readFileSync(assetPath("fonts/index.json"), "utf8")) as Array<BundledFont>
  // Joiners and variation selectors steer shaping, and a font need not have them.
  const needed = Array.from(grapheme.replace(/\p{Default_Ignorable_Code_Point}/gu, ""))
  const preferred = custom === "" ? [] : [custom.split(",").map((path) => resolve(path.trim()))]
  const faces = bundled
    .filter((font) => (!font.color || isEmoji(grapheme)) && needed.every((one) => font.characters.includes(one)))
    .map(({ files, color }) =>
      faceOf([...(color ? [] : preferred), files.map((file) => assetPath(`fonts/${file}`))], style, color),
    )
  const isIcon = custom !== "" && /^\p{Private_Use}$/u.test(grapheme)
  return isIcon ? [...faces, faceOf(preferred, style, false)] : faces
}
